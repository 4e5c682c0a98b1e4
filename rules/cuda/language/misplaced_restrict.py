"""`__restrict__` on the wrong side of the star."""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Declared
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project
from porter.vendors.types import types_in

TRIGGERS = {"__restrict__", "__restrict"}

MISPLACED = Rule(
    "NVCC914",
    "restrict-before-star",
    Severity.AUTOMATIC,
    why="Before the star, `__restrict__` qualifies what is pointed to. nvcc ignores it there, and clang stops. "
    "It is removed, since moving it would promise what the original did not.",
    before="__global__ void clear(float2 __restrict__ *to) { to->x = 0; }",
    after="__global__ void clear(float2 *to) { to->x = 0; }",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        if unit.code[lexer.skip_space_back(unit.code, site.start) - 1] in "*&)" or not is_gpu_source(unit, project):
            continue
        declared = syntax_of(unit).node_at(site.start)
        if not isinstance(declared, Declared) or not declared.type.name or not _precedes_a_star(declared, site.end):
            continue
        # An alias may be a pointer already.
        if not all(each.depth for each in types_in(unit, project).named(declared.type._replace(pointers=0), declared)):
            edit = Edit(site.start, site.end + (unit.text[site.end : site.end + 1] == " "), "")
            yield MISPLACED.at(unit, site.start, f"{site.name} has no effect here", [edit], subject=site.name)


def _precedes_a_star(declared: Declared, offset: int) -> bool:
    end = declared.site.start if declared.name else declared.end
    return "*" in declared.code[offset:end] and "*" not in declared.code[declared.start : offset]
