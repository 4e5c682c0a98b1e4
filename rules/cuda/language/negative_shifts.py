"""Shifts of negative numbers in constants."""

import re
from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"enum", "constexpr"}

NEGATIVE_SHIFT = Rule(
    "NVCC738",
    "negative-number-shifted",
    Severity.AUTOMATIC,
    why="nvcc takes the left shift of a negative number as a constant, and clang does not before C++20. Shifting "
    "first and negating then gives the same value.",
    before="enum { STEPS = 5, MASK = (-1 << STEPS) & 31 };",
    after="enum { STEPS = 5, MASK = (-(1 << STEPS)) & 31 };",
)

_SHIFT = re.compile(r"-\d+\s*<<(?![<=])")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for match in _SHIFT.finditer(unit.seen_code):
        number = syntax_of(unit).expression_at(match.start() + 1)
        negated = number and number.operand_of(Op.PREFIX, "-")
        shift = negated and negated.operand_of(Op.BINARY, "<<")
        if shift and shift.start == match.start() and _is_in_a_constant(shift) and is_gpu_source(unit, project):
            edits = [Edit.insert(shift.start + 1, "("), Edit.insert(shift.end, ")", Rank.CLOSES_INNERMOST)]
            yield NEGATIVE_SHIFT.at(unit, shift.start, "shift first, then negate", edits)


def _is_in_a_constant(shift: Expression) -> bool:
    declarations = (each for each in shift.ancestors() if isinstance(each, Declared))
    return any(each.kind is Entity.ENUMERATOR or "constexpr" in each.specifiers for each in declarations)
