"""The braces around a place, and what kind of thing they belong to."""

import re
from bisect import bisect_right
from typing import NamedTuple

from porter.frontends.c.conditions import condition_of
from porter.frontends.c.lexer import blanked, match_brackets
from porter.frontends.c.preprocessor import check_nesting
from porter.frontends.c.unit import CUnit
from porter.ir.source import BYTE_EXACT, Span

_NAMED_SCOPE = re.compile(
    r"\b(namespace|class|struct|union|enum)\b(?:\s+(?:class|struct)\b)?(?:\s*\w+\s*\([^()]*\))*"
    r"\s*(?:[A-Z][A-Z_]+\s+(?=\w))?([\w:]*\w)?\s*(?:<[^(){}]*>\s*)?(?:final\s*)?(?::[^(){}]*)?$"
)
_LONGEST_HEAD = 4000
_PAIRS = (b"{}", b"()")


class Scope(NamedTuple):
    head: Span  # what stands before the brace, back to the previous statement
    body: Span  # from brace to brace
    parent: "Scope | None"


class Scopes:
    """The nesting of one file's braces. Only the first branch of a conditional may leave braces open."""

    def __init__(self, unit: CUnit) -> None:
        self.code = unit.derived(without_directives)
        self._offsets: list[int] = []
        self._openings: list[int] = []  # of the innermost open brace after each offset; -1 outside all
        self._parents: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        self._scopes: dict[int, Scope] = {}
        self._kinds: dict[Span, tuple[str, str]] = {}
        current = -1
        for match in re.finditer(r"[{}]", self.code):
            offset = match.start()
            if match[0] == "{":
                self._parents[offset], current = current, offset
                check_nesting(len(self._parents) - len(self._ends), offset)
            elif current >= 0:
                self._ends[current], current = offset + 1, self._parents[current]
            self._offsets.append(offset)
            self._openings.append(current)
        self.unclosed = current if current >= 0 else None

    def at(self, offset: int) -> Scope | None:
        """The innermost scope around an offset."""
        index = bisect_right(self._offsets, offset)
        missing = []
        opening = self._openings[index - 1] if index else -1
        while opening >= 0 and opening not in self._scopes:
            missing.append(opening)
            opening = self._parents[opening]
        scope = self._scopes.get(opening)
        for opening in reversed(missing):
            body = Span(opening, self._ends.get(opening, len(self.code)))
            scope = self._scopes[opening] = Scope(Span(self.statement_start(opening), opening), body, scope)
        return scope

    def around(self, offset: int) -> list[Scope]:
        """Every scope around an offset, innermost first."""
        scopes, scope = [], self.at(offset)
        while scope:
            scopes.append(scope)
            scope = scope.parent
        return scopes

    def statement_start(self, offset: int) -> int:
        """The offset after the last `;` or brace."""
        earliest = max(offset - _LONGEST_HEAD, 0)
        return max(earliest, *(self.code.rfind(mark, earliest, offset) + 1 for mark in ";{}"))

    def head_of(self, scope: Scope) -> str:
        return self.code[slice(*scope.head)]

    def kind_of(self, scope: Scope) -> tuple[str, str]:
        """The keyword and name of a namespace or type; else `extern` or `block`, with no name."""
        if scope.head not in self._kinds:
            self._kinds[scope.head] = _kind(self.head_of(scope).strip())
        return self._kinds[scope.head]

    def function_at(self, offset: int) -> Scope | None:
        """The body of the outermost function around an offset."""
        for scope in reversed(self.around(offset)):
            if self.kind_of(scope)[0] == "block":
                return scope
        return None


def _kind(head: str) -> tuple[str, str]:
    if head.endswith('"'):
        return "extern", ""
    match = _NAMED_SCOPE.search(head)
    return (match[1], match[2] or "") if match else ("block", "")


def without_directives(unit: CUnit) -> str:
    """The code of all branches, one after the other, with brackets that pair up."""
    code = bytearray(blanked(unit.code, (directive.line for directive in unit.directives)), BYTE_EXACT)
    for conditional in reversed(unit.conditionals):
        live = [branch for branch in conditional.branches if condition_of(branch, unit.code) != "0"]
        for branch in conditional.branches:
            start, end = branch.body
            is_balanced = all(code.count(pair[0], start, end) == code.count(pair[1], start, end) for pair in _PAIRS)
            if branch not in live[:1] and not is_balanced:
                _drop_unpaired_brackets(code, branch.body)
    return code.decode(BYTE_EXACT)


def _drop_unpaired_brackets(code: bytearray, branch: Span) -> None:
    """A semicolon takes the place of an opening brace, so that what stood before it still ends there."""
    text = code[slice(*branch)].decode(BYTE_EXACT)
    partners = match_brackets(text)
    for bracket in re.finditer(r"[(){}]", text):
        if bracket.start() not in partners:
            code[branch.start + bracket.start()] = ord(";" if bracket[0] == "{" else " ")


def scopes_of(unit: CUnit) -> Scopes:
    return unit.derived(Scopes)
