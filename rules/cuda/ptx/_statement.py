"""Reads `asm` statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.ir.source import Span

KEYWORDS = {"asm", "__asm", "__asm__"}

_OPENING = r"(?:[\s\\]*(?:__)?(?:volatile|inline)(?:__)?)*[\s\\]*\("
_LITERAL = r'R?"[^"]*"'


class Operand(NamedTuple):
    constraint: str  # such as "=r"
    expression: str


class Statement(NamedTuple):
    span: Span  # from the keyword to the closing parenthesis
    template: str  # the contents of its string literals
    operands: list[Operand]
    is_plain: bool  # False if macros or directives make up a part of it


def statements_in(unit: CUnit) -> Iterator[Statement]:
    for site in unit.uses(KEYWORDS):
        opening = re.compile(_OPENING).match(unit.code, site.end)
        closing = unit.brackets.get(opening.end() - 1) if opening else None
        if opening and closing:
            template, *lists = _sections(unit.code, opening.end(), closing)
            read = [_operands(unit, each) for each in lists[:2]]
            operands = [operand for in_list, _ in read for operand in in_list]
            rest = re.sub(_LITERAL, "", unit.code[slice(*template)]).strip(" \t\r\n\\")
            is_plain = not rest and all(is_whole for _, is_whole in read)
            yield Statement(Span(site.start, closing + 1), _contents(unit, template), operands, is_plain)


def _sections(code: str, start: int, end: int) -> list[Span]:
    sections, depth = [], 0
    for mark in re.compile(r"[():]").finditer(code, start, end):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == ":" and not depth:
            sections.append(Span(start, mark.start()))
            start = mark.end()
    return [*sections, Span(start, end)]


def _contents(unit: CUnit, span: Span) -> str:
    pieces = []
    for literal in re.compile(_LITERAL).finditer(unit.code, *span):
        text = unit.text[slice(*literal.span())]
        if text.startswith("R"):
            pieces.append(text[text.find("(") + 1 : text.rfind(")")])
        else:
            pieces.append(re.sub(r"\\\r?\n", "", text[1:-1]).replace("\\n", "\n").replace("\\t", " "))
    return re.sub(r"//.*|/\*(?s:.*?)\*/", " ", "".join(pieces))


def _operands(unit: CUnit, span: Span) -> tuple[list[Operand], bool]:
    """Those of one list, and whether that is all of it. nvcc does not insist on the commas."""
    operands, done = [], span.start
    while head := re.compile(r'[\s\\,]*"([^"]*)"[\s\\]*\(').match(unit.code, done, span.end):
        done = unit.brackets.get(head.end() - 1, span.end) + 1
        expression = " ".join(unit.code[head.end() : done - 1].replace("\\", " ").split())
        operands.append(Operand(unit.text[slice(*head.span(1))], expression))
    has_blanked_literal = any(re.search("['\"]", operand.expression) for operand in operands)
    return operands, not has_blanked_literal and lexer.skip_space(unit.code, done) >= span.end
