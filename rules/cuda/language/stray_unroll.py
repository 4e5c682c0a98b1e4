"""`#pragma unroll` above something that is no loop."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.keywords import looks_like_macro
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"unroll"}

STRAY_UNROLL = Rule(
    "NVCC918",
    "stray-unroll",
    Severity.AUTOMATIC,
    why="nvcc ignores `#pragma unroll` where no loop follows. clang stops.",
    before="__device__ int first(int *x) {\n#pragma unroll\n  return *x;\n}",
    after="// #pragma unroll",
)

_NEXT_WORD = re.compile(r"\w+|.|$")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        directive = unit.directive_at(site.start)
        if not directive or directive.keyword != "pragma" or directive.argument.start != site.start:
            continue
        following = _NEXT_WORD.match(unit.code, lexer.skip_space(unit.code, directive.line.end))
        word = following[0] if following else ""
        if word in ("for", "while", "do", "#", "[") or looks_like_macro(word):
            continue
        if is_gpu_source(unit, project) and not names_in(unit, project).macros(word):
            edit = Edit.insert(unit.code.index("#", directive.line.start), "// ")
            yield STRAY_UNROLL.at(unit, site.start, "no loop follows this pragma", [edit], subject="#pragma unroll")
