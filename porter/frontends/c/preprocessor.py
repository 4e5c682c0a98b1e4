"""Preprocessor lines: directives, includes, macros and conditionals, in active and inactive branches alike."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.ir.source import Span

DEEPEST_NESTING = 1000

_DIRECTIVE = re.compile(r"#[ \t]*(\w*)(?:[ \t]|\\\r?\n)*([^\n\\]*(?:\\(?:[ \t]*\r?\n)?[^\n\\]*)*)", re.ASCII)
_HEADER_NAME = re.compile(r'"([^"\n]*)"|<([^>\n]*)>')
_MACRO_HEAD = re.compile(r"(\w+)(?:\(([^)]*)\))?", re.ASCII)


class Directive(NamedTuple):
    keyword: str
    line: Span  # from the start of its first line to past the end of its last
    argument: Span  # what follows the keyword, without the space and comments around it


class Include(NamedTuple):
    header: str
    span: Span  # the header's name, without its quotes
    quoted: bool
    directive: Directive


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    body: Span
    directive: Directive


class Branch(NamedTuple):
    directive: Directive
    body: Span


class Conditional(NamedTuple):
    """From `#if` to `#endif`."""

    branches: tuple[Branch, ...]
    span: Span

    def branch_at(self, offset: int) -> Branch | None:
        """The branch whose body holds an offset."""
        index = bisect_right(self.branches, offset, key=lambda branch: branch.body.start)
        return self.branches[index - 1] if index and self.branches[index - 1].body.holds(offset) else None


class Nesting:
    """Finds the conditionals around an offset without looking at the others."""

    def __init__(self, conditionals: list[Conditional]) -> None:
        self._conditionals = conditionals
        self._parents: list[int] = []
        for index, conditional in enumerate(conditionals):
            self._parents.append(self._innermost(index - 1, conditional.span.start))

    def around(self, offset: int) -> list[Conditional]:
        """Outer ones first."""
        latest = bisect_right(self._conditionals, offset, key=lambda each: each.span.start) - 1
        found, index = [], self._innermost(latest, offset)
        while index >= 0:
            found.append(self._conditionals[index])
            index = self._parents[index]
        return found[::-1]

    def _innermost(self, index: int, offset: int) -> int:
        while index >= 0 and not self._conditionals[index].span.holds(offset):
            index = self._parents[index]
        return index


def find_directives(text: str, code: str, first_offset: int) -> list[Directive]:
    directives = []
    for match in _DIRECTIVE.finditer(code):
        mark, end = match.span()
        line_start = code.rfind("\n", 0, mark) + 1 or first_offset
        if line_start < mark and not code[line_start:mark].isspace():
            continue
        if text.find("/*", mark, end) >= 0:
            end = _past_open_comment(text, code, mark, end)
        start = match.start(2)
        argument = Span(start, start + len(code[start:end].rstrip()))
        directives.append(Directive(match[1], Span(line_start, end + (end < len(code))), argument))
    return directives


def _past_open_comment(text: str, code: str, start: int, end: int) -> int:
    """A comment that opens on a directive's line carries the directive on to the line where it closes."""
    while (opening := text.rfind("/*", start, end)) >= 0 and text.find("*/", opening + 2, end) < 0:
        code_end = start + len(code[start:end].rstrip())
        if opening < code_end or "//" in text[code_end:opening]:
            break
        closing = text.find("*/", opening + 2)
        rest = re.compile(r"[^\n\\]*(?:\\(?:\r?\n)?[^\n\\]*)*").match(code, closing)
        if closing < 0 or not rest:
            break
        start, end = closing + 2, rest.end()
    return end


def find_includes(text: str, directives: list[Directive]) -> list[Include]:
    includes = []
    for directive in directives:
        if directive.keyword == "include" and (match := _HEADER_NAME.match(text, directive.argument.start)):
            group = match.lastindex or 1
            includes.append(Include(match[group], Span(*match.span(group)), group == 1, directive))
    return includes


def find_macros(code: str, directives: list[Directive]) -> list[Macro]:
    macros = []
    for directive in directives:
        if directive.keyword == "define" and (head := _MACRO_HEAD.match(code, *directive.argument)):
            parameters = None if head[2] is None else tuple(re.findall(r"\w+|\.\.\.", head[2]))
            macros.append(Macro(head[1], parameters, Span(head.end(), directive.argument.end), directive))
    return macros


def check_nesting(depth: int, offset: int) -> None:
    if depth > DEEPEST_NESTING:
        raise UnreadableError(f"it nests deeper than porter's limit of {DEEPEST_NESTING:,}", offset)


def find_conditionals(directives: list[Directive]) -> list[Conditional]:
    """Every conditional, outer ones before those that they enclose."""
    finished = []
    open_ones: list[list[Directive]] = []
    for directive in directives:
        if directive.keyword in ("if", "ifdef", "ifndef"):
            open_ones.append([directive])
            check_nesting(len(open_ones), directive.line.start)
        elif directive.keyword in ("elif", "elifdef", "elifndef", "else", "endif"):
            if not open_ones:
                raise UnreadableError(f"#{directive.keyword} has no #if", directive.line.start)
            open_ones[-1].append(directive)
            if directive.keyword == "endif":
                lines = open_ones.pop()
                branches = tuple(
                    Branch(this, Span(this.line.end, following.line.start)) for this, following in pairwise(lines)
                )
                finished.append(Conditional(branches, Span(lines[0].line.start, directive.line.end)))
    if open_ones:
        raise UnreadableError("this #if has no #endif; is the file cut short?", open_ones[-1][0].line.start)
    return sorted(finished, key=lambda conditional: conditional.span.start)
