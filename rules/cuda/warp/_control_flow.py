"""Loops and conditions, found lexically so that macros and missing headers do no harm."""

import re
from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, Span

_CONTROL = r"(?:if|for|while)\s*\("


class Loop(NamedTuple):
    condition: Span  # all that stands in its parentheses
    body: Span
    whole: Span


class Branches(NamedTuple):
    condition: Span
    one: Span
    other: Span


def statement_at(unit: CUnit, offset: int) -> Span:
    """The block or simple statement that starts at an offset, with any `if` and loop heads before it."""
    code = unit.code
    start = end = lexer.skip_space(code, offset)
    while head := re.compile(_CONTROL).match(code, end):
        end = lexer.skip_space(code, unit.brackets.get(head.end() - 1, head.end()) + 1)
    closing = unit.brackets.get(end, end) if code.startswith("{", end) else code.find(";", end)
    return Span(start, max(closing, end) + 1)


def loop_at(unit: CUnit, keyword: Site) -> Loop | None:
    opening = lexer.skip_space(unit.code, keyword.end)
    if not unit.code.startswith("(", opening) or opening not in unit.brackets:
        return None
    condition = Span(opening + 1, unit.brackets[opening])
    before = lexer.skip_space_back(unit.code, keyword.start)
    block = unit.brackets.get(before - 1) if unit.code.endswith("}", 0, before) else None
    if keyword.name == "while" and block is not None and lexer.word_before(unit.code, block) == "do":
        return Loop(condition, Span(block, before), Span(block, condition.end))
    body = statement_at(unit, condition.end + 1)
    return Loop(condition, body, Span(keyword.start, body.end))


def branches_at(unit: CUnit, opening: int) -> Branches | None:
    """The two ways on from an `if (`. After a first branch that returns, the other is the rest of the block."""
    if lexer.word_before(unit.code, opening) != "if" or opening not in unit.brackets:
        return None
    condition = Span(opening + 1, unit.brackets[opening])
    one = statement_at(unit, condition.end + 1)
    if otherwise := re.compile(r"\s*else\b").match(unit.code, one.end):
        return Branches(condition, one, statement_at(unit, otherwise.end()))
    block = scopes_of(unit).at(opening)
    returns = re.search(
        r"(?:\A|[;{}])\s*return\b[^;]*;[\s}]?\s*}?\Z", unit.code[max(one.start, one.end - 300) : one.end]
    )
    return Branches(condition, one, Span(one.end, block.body.end)) if block and returns else None


def conditions_around(unit: CUnit, offset: int) -> list[str]:
    """The heads of the `if` statements whose first branch holds an offset."""
    scopes = scopes_of(unit)
    heads = [scopes.head_of(scope) for scope in scopes.around(offset)]
    heads.append(scopes.code[scopes.statement_start(offset) : offset])
    return [head for head in heads if re.search(r"\bif\s*\(", head)]
