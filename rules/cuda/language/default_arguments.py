"""Default arguments in the wrong place, which nvcc takes and clang does not."""

import re
from collections.abc import Iterator

from porter.frontends.c.syntax.tree import syntax_of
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

_MEMBER_OF_TEMPLATE = r">\s*::\s*(\w+)\s*\((?=[^;{]*=)"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for name in re.finditer(_MEMBER_OF_TEMPLATE, unit.seen_code):
        member = syntax_of(unit).declared_at(name.start(1))
        defaults = (
            [each.initialiser for each in member.parameters if each.initialiser] if member and member.template else []
        )
        if defaults and is_gpu_source(unit, project):
            message = f"clang takes no default argument here: move it to the declaration of {name[1]} in its class"
            yield LATE_DEFAULT.at(unit, defaults[0].start, message, subject=name[1])
