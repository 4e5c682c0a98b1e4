"""The statements of a Makefile. Every branch of a conditional is kept."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from porter.frontends.make.words import flattened
from porter.ir.source import Source, Span

_LOGICAL_LINE = re.compile(r"(?:[^\\\n]+|\\\r?\n|\\[^\n]?)+")
_COMMENT = re.compile(r"(?<!\\)#")
_DIRECTIVE = re.compile(
    r"\s*(?:(?:override|export)\s+(?=define))?(if(?:n?eq|n?def)|else|endif|define|endef|[-s]?include)"
    r"(?:\s+(?![\s:+?!]*=)|$|(?=\())"
)
_ASSIGNMENT = re.compile(r"\s*(?:(?:override|export|private)\s+)*([^\s:=#]+?)\s*(:{0,3}=|[+?!]=)[ \t]*")
_RULE = re.compile(r"[^:=;]*::?(?:(?=[^:=;]*%)[^:=;]*:(?!=))?")


class Kind(Enum):
    ASSIGNMENT = "assignment"
    RULE = "rule"
    RECIPE = "recipe"  # also a line of a `define`
    CONDITION = "condition"
    INCLUDE = "include"
    EXPRESSION = "expression"  # such as a line with only `$(eval ...)`


class Test:
    """A conditional's test, and how it must come out for a statement to be read."""

    def __init__(self, keyword: str, text: str, holds: bool, outer: "Test | None") -> None:
        self.keyword = keyword  # ifeq, ifneq, ifdef or ifndef
        self.text = text
        self.holds = holds
        self.outer = outer

    def chain(self) -> Iterator["Test"]:
        """This test and all that come before it, innermost first."""
        test: Test | None = self
        while test:
            yield test
            test = test.outer


class Statement(NamedTuple):
    kind: Kind
    body: Span  # the value, the prerequisites, the command, or what follows the directive; without a comment
    text: str  # of the body
    name: str = ""  # the variable, or a rule's targets
    operator: str = ""  # of an assignment
    rule: "Statement | None" = None  # that a recipe belongs to
    branch: int = 0  # where the innermost branch of a conditional around it starts; 0 outside any
    test: Test | None = None  # the innermost one that leads to it


def statements_of(source: Source) -> list[Statement]:
    """Use it through `source.derived`."""
    reader = _Reader(source.text)
    for line in _LOGICAL_LINE.finditer(source.text, source.start):
        reader.read(line.start(), line[0].rstrip("\r"))
    return reader.statements


class _Reader:
    def __init__(self, text: str) -> None:
        self.statements: list[Statement] = []
        self._text = text
        self._rule: Statement | None = None
        self._defining: list[str] = []
        self._branches = [0]
        self._tests: list[Test | None] = [None]

    def read(self, start: int, line: str) -> None:
        if self._rule and line.startswith("\t"):
            self._add_recipe(start + 1, start + len(line))
            return
        code = _COMMENT.split(flattened(line), maxsplit=1)[0].rstrip()
        directive = _DIRECTIVE.match(code)
        if self._defining and not (directive and directive[1] in ("define", "endef")):
            self._add_recipe(start, start + len(line))
        elif directive:
            self._read_directive(directive[1], Span(start + directive.end(), start + len(code)))
        elif code:
            self._read_statement(start, line, code)

    def _add(self, kind: Kind, body: Span, name: str = "", operator: str = "") -> Statement:
        rule = self._rule if kind is Kind.RECIPE else None
        text = self._text[slice(*body)]
        self.statements.append(Statement(kind, body, text, name, operator, rule, self._branches[-1], self._tests[-1]))
        return self.statements[-1]

    def _add_recipe(self, start: int, end: int) -> None:
        comment = re.search(r"(?:^|[\s@])#", flattened(self._text[start:end]))
        if comment and not re.search("[\"']", self._text[start : start + comment.start()]):
            end = start + comment.start()
        self._add(Kind.RECIPE, Span(start, end), self._defining[0] if self._defining else "")

    def _read_directive(self, keyword: str, body: Span) -> None:
        if keyword == "define":
            self._defining.append(self._text[slice(*body)].rstrip(":+?= \t"))
            self._rule = None
        elif keyword == "endef":
            del self._defining[-1:]
        elif keyword.endswith("include"):
            self._add(Kind.INCLUDE, body)
            self._rule = None
        else:
            self._read_conditional(keyword, body)

    def _read_conditional(self, keyword: str, body: Span) -> None:
        outer, text = self._tests[-1], self._text[slice(*body)]
        if not keyword.startswith("if") and len(self._branches) > 1:
            self._branches.pop()
            self._tests.pop()
            outer = outer and Test(outer.keyword, outer.text, False, outer.outer)
        if keyword == "endif":
            return
        self._branches.append(body.start)
        self._tests.append(outer)
        self._add(Kind.CONDITION, body)
        if keyword == "else" and (chained := _DIRECTIVE.match(text)):
            keyword, text = chained[1], text[chained.end() :]
        if keyword != "else":
            self._tests[-1] = Test(keyword, text.strip(), True, outer)

    def _read_statement(self, start: int, line: str, code: str) -> None:
        self._rule = None
        rule = None if _ASSIGNMENT.match(code) else _RULE.match(code)
        after_targets = rule.end() if rule else 0
        end = code.index(";", after_targets) if rule and ";" in code else len(code)
        if assignment := _ASSIGNMENT.match(code, after_targets, end):
            body = Span(start + assignment.end(), start + len(code))
            self._add(Kind.ASSIGNMENT, body, line[slice(*assignment.span(1))], assignment[2])
        elif rule:
            self._rule = self._add(Kind.RULE, Span(start + after_targets, start + end), line[: code.index(":")].strip())
            if end < len(code):
                self._add_recipe(start + end + 1, start + len(line))
        else:
            self._add(Kind.EXPRESSION, Span(start, start + len(code)))
