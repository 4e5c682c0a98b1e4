"""Default arguments in the wrong place, which nvcc takes and clang does not."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"template"}

LATE_DEFAULT = Rule(
    "NVCC110",
    "late-default-argument",
    Severity.MANUAL,
    why="nvcc takes a default argument where a member of a class template is defined. clang wants it in the class.",
    before="template <class T> __device__ T Table<T>::find(int key = 0) { return T(); }",
    by_hand="Move the default to the member's declaration in the class.",
)

_MEMBER = r">\s*::\s*(\w+)\s*\((?=[^;{}()=!]*(?<![<>])=[^=])"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for member in re.compile(_MEMBER).finditer(unit.seen_code):
        scopes = scopes_of(unit)
        start = lexer.skip_space(scopes.code, scopes.statement_start(member.start()))
        if re.match(r"template\s*<\s*\w", scopes.code[start : member.start()]) and is_gpu_source(unit, project):
            equals = unit.code.index("=", member.end())
            message = f"clang takes no default argument here: move it to the declaration of {member[1]} in its class"
            yield LATE_DEFAULT.at(unit, equals, message, subject=member[1])
