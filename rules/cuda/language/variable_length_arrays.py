"""Variable-length arrays with an initialiser, which nvcc's host compiler allows and clang does not."""

import re
from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project
from porter.vendors.types import (
    types_in,
)

INITIALISED_VLA = Rule(
    "NVCC107",
    "initialised-vla",
    Severity.AUTOMATIC,
    why="GCC lets an array whose size is known only at run time have an initialiser. clang does not.",
    before="void count(int bins) {\n  int histogram[bins] = {0};\n}",
    after="  int histogram[bins]; __builtin_memset(histogram, 0, sizeof histogram);",
    by_hand="Declare the array without an initialiser, then assign its elements.",
)

_LIST_AFTER_BRACKET = r"\]\s*=?\s*\{"
_ZEROS = r"[\s{]*(?:0(?:\.0*f?)?|NULL|nullptr|false)?[\s}]*"
_DEEPEST = 8


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for match in re.finditer(_LIST_AFTER_BRACKET, unit.seen_code) if unit.suffix in (".cu", ".cuh") else ():
        array, types = syntax_of(unit).node_at(match.start()), types_in(unit, project)
        if (
            not isinstance(array, Declared)
            or not array.initialiser
            or not isinstance(statement := array.parent, Statement)
        ):
            continue
        if not any(_is_run_time(types, each) for each in array.children if each is not array.initialiser):
            continue
        message = f"{array.name} has a run-time size, so clang allows it no initialiser"
        elements = types.named(array.type, array)
        is_plain = all(each.depth or (each.name and not each.record and not each.elements) for each in elements)
        ends_statement = statement.declared[-1] is array and statement.text.endswith(";")
        if (
            is_plain
            and ends_statement
            and "const" not in array.specifiers
            and re.fullmatch(_ZEROS, array.initialiser.text)
        ):
            edit = Edit(match.start() + 1, statement.end, f"; __builtin_memset({array.name}, 0, sizeof {array.name});")
            yield INITIALISED_VLA.at(unit, match.start(), message, [edit])
        else:
            yield INITIALISED_VLA.at(unit, match.start(), message, severity=Severity.MANUAL)


def _is_run_time(types: Types, size: Node, depth: int = 0) -> bool:
    """Whether it rests on a parameter, on a variable that is not constant, or on a function that is not `constexpr`."""
    if isinstance(size, Expression) and (size.name == "sizeof" or size.operator == "sizeof"):
        return False
    for declared in types.meanings(size) if isinstance(size, Expression) and depth < _DEEPEST else ():
        specifiers = types.names.specifiers(declared)
        if declared.kind in (Entity.PARAMETER, Entity.VARIABLE, Entity.FUNCTION) and "constexpr" not in specifiers:
            value = declared.initialiser if declared.kind is Entity.VARIABLE and "const" in specifiers else None
            return not value or _is_run_time(types, value, depth + 1)
    return depth < _DEEPEST and any(_is_run_time(types, each, depth + 1) for each in size.children)
