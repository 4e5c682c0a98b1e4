"""Shows each `#if` inside a function as a `Branch`, so that an analysis holds for every build."""

from collections.abc import Callable
from dataclasses import replace

from porter.frontends.c.clang.configuration import possible_branches
from porter.frontends.c.preprocessor import Conditional
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.program import Block, Branch, Loop, Name, Repeat, Statement, Unknown
from porter.ir.source import Span

Body = tuple[Statement, ...]


class Weaver:
    def __init__(
        self,
        unit: CUnit,
        is_active: Callable[[int], bool],
        other_build: Callable[[Span], Body],
        names_in: Callable[[Span], tuple[Name, ...]],
    ) -> None:
        self._unit = unit
        self._is_active = is_active
        self._other_build = other_build
        self._names_in = names_in

    def weave(self, body: Body, span: Span) -> Body:
        inside = [each for each in self._unit.conditionals if _encloses(span, each.span)]
        return self._sequence(body, [each for each in inside if self._varies(each)])

    def _varies(self, conditional: Conditional) -> bool:
        outcomes = possible_branches(self._unit, conditional)
        bodies = (branch.body for branch, taken in zip(conditional.branches, outcomes, strict=True) if taken is None)
        return any(map(self._has_code, bodies))

    def _has_code(self, span: Span) -> bool:
        return bool(scopes_of(self._unit).code[slice(*span)].strip())

    def _sequence(self, body: Body, conditionals: list[Conditional]) -> Body:
        if not conditionals:
            return body
        statements = [
            self._statement(each, [one for one in conditionals if _encloses(each.span, one.span)]) for each in body
        ]
        for conditional in reversed(conditionals):  # inner ones first
            start, end = conditional.span
            touched = [each for each in statements if each.span.start < end and start < each.span.end]
            is_whole = all(_encloses(conditional.span, each.span) for each in touched)
            if is_whole and self._is_active(start - 1):
                before = [each for each in statements if each.span.end <= start]
                statements[len(before) : len(before) + len(touched)] = [self._branch(conditional, tuple(touched))]
        return tuple(statements)

    def _branch(self, conditional: Conditional, active: Body) -> Statement:
        arms = []
        for branch, taken in zip(conditional.branches, possible_branches(self._unit, conditional), strict=True):
            if self._has_code(branch.body) and not self._is_active(branch.body.start):
                if taken is not False:
                    arms.append(self._other_build(branch.body))
            elif taken is not False or active:
                arms.append(tuple(each for each in active if _encloses(branch.body, each.span)))
        span = Span(self._unit.code.index("#", conditional.span.start), conditional.span.end)
        return Branch(span, (), tuple(arms), exhaustive=conditional.branches[-1].directive.keyword == "else")

    def _statement(self, statement: Statement, conditionals: list[Conditional]) -> Statement:
        if not conditionals:
            return statement
        match statement:
            case Block(_, body):
                return replace(statement, body=self._sequence(body, conditionals))
            case Loop(body=body) | Repeat(body=body) if self._follow_header(statement, conditionals):
                return replace(statement, body=self._sequence(body, conditionals))
            case Branch(arms=arms):
                inside = [
                    [one for one in conditionals if any(_encloses(s.span, one.span) for s in arm)] for arm in arms
                ]
                if sum(map(len, inside)) == len(conditionals):
                    return replace(statement, arms=tuple(map(self._sequence, arms, inside)))
        return Unknown(statement.span, self._names_in(statement.span))

    def _follow_header(self, loop: Statement, conditionals: list[Conditional]) -> bool:
        opening = self._unit.code.find("(", *loop.span)
        header_end = 0 if self._unit.code.startswith("do", loop.span.start) else self._unit.brackets.get(opening, 0)
        return conditionals[0].span.start > header_end


def _encloses(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
