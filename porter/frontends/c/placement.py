"""Where a new `#include` can go in a C-family file."""

import re

from porter.frontends.c.preprocessor import Conditional, Directive
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit


def include_guard(unit: CUnit) -> Conditional | None:
    """The conditional that guards the whole file against a second inclusion."""
    for conditional in unit.conditionals[:1]:
        first = conditional.branches[0]
        outside = unit.code[: conditional.span.start] + unit.code[conditional.span.end :]
        guard = re.fullmatch(r"(?:!\s*defined\W*)?(\w+)\W*", unit.code[slice(*first.directive.argument)])
        defined = next((m.name for m in unit.macros if m.directive.line.start >= first.body.start), None)
        if guard and guard[1] == defined and not re.sub(r"#\s*pragma\s+once", "", outside).strip():
            return conditional
    return None


def is_unconditional(unit: CUnit, offset: int) -> bool:
    """Whether every build sees an offset."""
    guard = unit.derived(include_guard)
    return all(each is guard for each in unit.nesting.around(offset))


def first_include_point(unit: CUnit) -> int:
    """The start of the first line after the opening comment, the include guard and leading `#define`s."""
    guard = include_guard(unit)
    point = unit.start
    for directive in unit.directives:
        argument = unit.code[slice(*directive.argument)]
        leads = (
            (guard is not None and directive in (guard.branches[0].directive, _definition_of(guard, unit)))
            or (directive.keyword == "pragma" and argument == "once")
            # Feature macros such as _GNU_SOURCE must precede every header; others might upset a header.
            or (directive.keyword == "define" and (argument.startswith("_") or " " not in argument))
            or (directive.keyword == "define" and "_API_PER_THREAD_DEFAULT_STREAM" in argument)
        )
        if not leads or unit.code[point : directive.line.start].strip():
            break
        point = directive.line.end
    first_code = len(unit.code) - len(unit.code[point:].lstrip())
    return _before_attached_comment(unit, point, unit.line_at(first_code).start)


def _definition_of(guard: Conditional, unit: CUnit) -> Directive:
    return next(each.directive for each in unit.macros if each.directive.line.start >= guard.span.start)


def _before_attached_comment(unit: CUnit, earliest: int, line_start: int) -> int:
    """Keeps a comment with the code under it, and never lands inside one."""
    between = unit.text[earliest:line_start]
    for gap in reversed([0, *(match.end() for match in re.finditer(r"\n[ \t\r]*\n", between)), len(between)]):
        head = between[:gap]
        in_comment = head.rfind("/*") > head.rfind("*/")
        attached = gap == len(between) and head.strip() and not unit.code.startswith("#", line_start)
        if not in_comment and not (attached and re.search(r"\n[ \t\r]*\n", between.rstrip())):
            return earliest + gap
    return earliest


def insert_line(unit: CUnit, offset: int, line: str, rank: int = 0) -> Edit:
    """Adds a line at the start of another, or at the end of a file whose last line has no line end."""
    starts_line = offset == unit.start or unit.text[offset - 1] == "\n"
    return Edit.insert(offset, f"{line}\n" if starts_line else f"\n{line}", rank)
