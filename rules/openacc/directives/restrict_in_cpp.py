"""C's `restrict` in C++."""

import re
from collections.abc import Iterator

from porter.frontends.c.restrict import restrict_qualifiers
from porter.frontends.c.unit import SOURCE_SUFFIXES, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import BUILDS_AND_SCRIPTS, Language
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

LANGUAGES = {Language.C}
TRIGGERS = {"restrict"}

RESTRICT = Rule(
    "ACC845",
    "restrict-in-cpp",
    Severity.AUTOMATIC,
    why="NVIDIA's HPC compiler takes `restrict` in C++. The others only know `__restrict__`, which it takes too.",
    before="void clear(double *restrict u) {\n#pragma acc serial copy(u[0:1])\n  u[0] = 0;\n}",
    after="void clear(double *__restrict__ u) {",
    example_file="example.cpp",
)

_CPP_SUFFIXES = tuple(sorted(SOURCE_SUFFIXES - {".c"}))
_OF_OPENCL = ("__kernel", "__OPENCL_VERSION__")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    index = project.index
    is_cpp = index.is_seen_from(_CPP_SUFFIXES, unit.path) and unit.words.isdisjoint(_OF_OPENCL)
    sites = restrict_qualifiers(unit) if is_cpp else []
    if not sites or index.having("#restrict", index.compiled_with(unit.path)) or project.shared(_is_defined_by_build):
        return
    if project.shared(BuildNeeds).has_directives:
        edits = [Edit(site.start, site.end, "__restrict__") for site in sites]
        yield RESTRICT.at(unit, sites[0].start, "restrict -> __restrict__", edits, subject="restrict")


def _is_defined_by_build(project: Project) -> bool:
    definition = re.compile(r"""(?:-D|[\s("'])restrict=|AC_C_RESTRICT""")
    return any(definition.search(unit.text) for unit in project.units(*BUILDS_AND_SCRIPTS))
