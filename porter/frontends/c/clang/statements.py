"""Turns libclang's statements into the IR's. Whatever text it dropped or faulted becomes `Unknown`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from porter.frontends.c import lexer
from porter.frontends.c.clang import cursors
from porter.frontends.c.clang.counting import counted_loop
from porter.frontends.c.clang.cursors import Cursor, kind
from porter.frontends.c.clang.expressions import Expressions
from porter.frontends.c.clang.unparsed import RANGE_FOR, statement_spans
from porter.ir.program import (
    Block,
    Branch,
    Declare,
    Evaluate,
    Expression,
    Jump,
    Label,
    Opaque,
    Operation,
    Repeat,
    Statement,
    Unknown,
)
from porter.ir.source import Span

if TYPE_CHECKING:
    from porter.frontends.c.clang.functions import Function

_JUMPS = {"BREAK_STMT": "break", "CONTINUE_STMT": "continue", "RETURN_STMT": "return", "GOTO_STMT": "goto"}
_CASES = ("CASE_STMT", "DEFAULT_STMT")
_CHOICE = re.compile(r"(?:if|switch)\s*(?:constexpr\s*)?\(")
_WORD = re.compile(r"\w+", re.ASCII)


class Statements:
    def __init__(self, function: "Function") -> None:
        self._function = function
        self._code = function.code
        self._expressions = Expressions(function)
        self._scope_end = 0
        self._switch = ""  # the label to which `break` leads, while a switch is the innermost construct

    def body(self, cursor: Cursor) -> tuple[Statement, ...]:
        """The statements of a block, or the one statement that stands in place of a block."""
        if kind(cursor) != "COMPOUND_STMT":
            return tuple(self._convert(cursor))
        span = self._function.span(cursor)
        outer, self._scope_end = self._scope_end, span.end
        statements: list[Statement] = []
        done = span.start + 1 if self._code.startswith("{", span.start) else span.end
        for child in cursors.children(cursor):
            if cursors.position(child.location)[0] != self._function.file:
                statements.append(Unknown(Span(done, done), self._function.translation.names_under(child, done)))
                continue
            converted = list(self._convert(child))
            statements += self._dropped(done, converted[0].span.start) if converted else []
            statements += converted
            done = max(done, *(each.span.end for each in converted)) if converted else done
        statements += self._dropped(done, span.end - 1)
        self._scope_end = outer
        return tuple(statements)

    def _dropped(self, start: int, end: int) -> Iterator[Statement]:
        if start >= end or (self._code[start:end].isspace()):
            return
        if not self._function.has_error(Span(start, end)):
            start = self._past_empty_macros(start, end)
        yield from map(self._unknown, statement_spans(self._code, start, end))

    def _past_empty_macros(self, start: int, end: int) -> int:
        """Skips `_Pragma` and the macros that expand to it or to nothing."""
        while word := _WORD.match(self._code, lexer.skip_space(self._code, start), end):
            if word[0] != "_Pragma" and word[0] not in self._function.translation.macros:
                break
            following = lexer.skip_space(self._code, word.end())
            has_arguments = following < end and self._code[following] == "("
            start = self._function.unit.brackets.get(following, end) + 1 if has_arguments else word.end()
        return start

    def _unknown(self, span: Span) -> Unknown:
        return Unknown(span, self._function.names_in(span))

    def _convert(self, cursor: Cursor) -> Iterator[Statement]:
        what, span = kind(cursor), self._function.span(cursor)
        if cursors.is_expression(cursor):
            expression = self._expression(cursor)
            is_stream = isinstance(expression, Operation) and expression.operator in ("<<", ">>")
            yield Evaluate(self._with_semicolon(span), self._expressions.opaque(cursor) if is_stream else expression)
            return
        parts = cursors.children(cursor)
        if what == "COMPOUND_STMT":
            yield Block(span, self.body(cursor))
        elif what == "DECL_STMT":
            yield from self._declarations(parts, span)
        elif what == "NULL_STMT":  # also what clang leaves of a body that it could not parse
            is_empty = self._code.startswith(";", span.start)
            yield Block(span, ()) if is_empty else self._unknown(self._lexical_span(span.start))
        elif what in _JUMPS:
            yield self._jump(_JUMPS[what], parts, self._with_semicolon(span))
        elif what in ("LABEL_STMT", *_CASES) and parts:
            head = Span(span.start, self._function.span(parts[-1]).start)
            head = Span(head.start, max(head.start, lexer.skip_space_back(self._code, head.end)))
            yield Label(head, cursors.spelling(cursor) or f"case@{head.start}")
            yield from self._convert(parts[-1])
        elif what == "UNEXPOSED_STMT" and len(parts) == 1:  # a loop with `#pragma unroll`
            yield from self._convert(parts[0])
        else:
            outer, self._scope_end = self._scope_end, span.end + 1
            yield self._construct(what, parts, span) or self._unknown(self._lexical_span(span.start))
            self._scope_end = outer

    def _construct(self, what: str, parts: list[Cursor], span: Span) -> Statement | None:
        if what == "IF_STMT":
            return self._if(parts, span) or self._with_declaration(what, parts, span)
        if what == "SWITCH_STMT":
            return self._switch_statement(parts, span) if len(parts) == 2 else self._with_declaration(what, parts, span)
        if what == "CXX_TRY_STMT":
            return self._try(parts, span)
        if what not in ("FOR_STMT", "WHILE_STMT", "DO_STMT", "CXX_FOR_RANGE_STMT") or not parts:
            return None
        inner = parts.pop(0 if what == "DO_STMT" else -1)
        header = [list(self._control(part)) for part in parts]
        outer, self._switch = self._switch, ""
        body = self.body(inner)
        self._switch = outer
        head = Span(span.start, self._function.span(inner).start)
        span = self._with_semicolon(span) if what == "DO_STMT" else _reaching(span, body)
        if what == "FOR_STMT" and (loop := counted_loop(span, header, body)):
            return loop
        is_range = what == "CXX_FOR_RANGE_STMT" or RANGE_FOR.match(self._code, *head)
        faulty = [self._unknown(head)] if is_range or self._function.has_error(head) else []
        return Repeat(span, (*(each for part in header for each in part), *faulty), body)

    def _control(self, cursor: Cursor) -> Iterator[Statement]:
        if kind(cursor) == "VAR_DECL":
            return self._declarations([cursor], self._function.span(cursor))
        return self._convert(cursor)

    def _if(self, parts: list[Cursor], span: Span) -> Statement | None:
        conditions, arms = [], []
        while True:
            # With a declaration or an initialiser in the parentheses, the parts cannot be told apart.
            if len(parts) not in (2, 3) or not cursors.is_expression(parts[0]) or self._is_followed_by(parts[0], ";"):
                return None
            conditions.append(self._expression(parts[0]))
            arms.append(self._arm(parts[1]))
            if len(parts) == 2 or kind(parts[2]) != "IF_STMT":
                break
            parts = cursors.children(parts[2])
        arms += map(self._arm, parts[2:])
        return Branch(_reaching(span, arms[-1]), tuple(conditions), tuple(arms), exhaustive=len(parts) == 3)

    def _with_declaration(self, what: str, parts: list[Cursor], span: Span) -> Statement | None:
        """An `if` or a `switch` whose parentheses declare or initialise something. They stay `Unknown`."""
        opening = _CHOICE.match(self._code, span.start)
        closing = self._function.unit.brackets.get(opening.end() - 1) if opening else None
        arms = [part for part in parts if closing and self._function.span(part).start > closing]
        if not closing or not arms:
            return None
        for part in (each for each in parts if kind(each) in ("VAR_DECL", "DECL_STMT") and each not in arms):
            list(self._control(part))  # so that its names are known
        head, rest = self._unknown(Span(span.start, closing + 1)), Span(closing + 1, span.end)
        if what == "SWITCH_STMT":
            return Block(span, (head, self._switch_statement(parts[-2:], rest)))
        bodies = tuple(map(self._arm, arms))
        return Block(
            _reaching(span, bodies[-1]), (head, Branch(_reaching(rest, bodies[-1]), (), bodies, len(arms) == 2))
        )

    def _try(self, parts: list[Cursor], span: Span) -> Statement:
        """The block may be left half-way, and a handler may follow, so none of them is sure to run."""
        blocks = [parts[0], *(block for handler in parts[1:] for block in cursors.children(handler)[-1:])]
        return Block(span, tuple(Branch(self._function.span(each), (), (self._arm(each),), False) for each in blocks))

    def _arm(self, cursor: Cursor) -> tuple[Statement, ...]:
        """Keeps its braces, to which a directive may apply."""
        return tuple(self._convert(cursor))

    def _is_followed_by(self, cursor: Cursor, mark: str) -> bool:
        span = self._function.span(cursor)
        in_macro = not self._code.startswith("(", lexer.skip_space_back(self._code, span.start) - 1)
        return not in_macro and lexer.character_after(self._code, span.end) == mark

    def _switch_statement(self, parts: list[Cursor], span: Span) -> Statement:
        """Cases fall through, so a switch is a choice among jumps into its body."""
        end = f"end@{span.start}"
        outer, self._switch = self._switch, end
        body = self.body(parts[1])
        self._switch = outer
        cases = [each for each in body if isinstance(each, Label) and each.name.startswith("case@")]
        condition = self._expression(parts[0])
        here = Span(condition.span.end, condition.span.end)
        targets = [case.name for case in cases]
        if not any(self._code.startswith("default", case.span.start) for case in cases):
            targets.append(end)
        choice = Branch(
            Span(span.start, here.end), (condition,), tuple((Jump(here, "goto", each),) for each in targets), True
        )
        return Block(span, (choice, *body, Label(Span(span.end, span.end), end)))

    def _jump(self, name: str, parts: list[Cursor], span: Span) -> Statement:
        if name == "break" and self._switch:
            return Jump(span, "goto", self._switch)
        if name == "goto":
            return Jump(span, name, cursors.spelling(parts[0]) if parts else "")
        return Jump(span, name, value=self._expression(parts[0]) if parts else None)

    def _declarations(self, parts: list[Cursor], span: Span) -> Iterator[Statement]:
        declared = False
        for part in parts:
            if kind(part) == "VAR_DECL" and (symbol := self._function.symbols.of(part)):
                declared = True
                self._function.declare(symbol, Span(span.start, self._scope_end))
                initialiser = cursors.initialiser(part)
                value = self._expressions.convert(initialiser) if initialiser else None
                if cursors.is_invalid(part) or self._function.has_error(span):
                    value = Opaque(span, self._function.names_in(span))
                elif symbol.type.extents:  # variable bounds are read here
                    bounds = list(filter(cursors.is_expression, cursors.children(part)))[: -1 if initialiser else None]
                    yield from (
                        Evaluate(span, self._expressions.convert(each))
                        for each in bounds
                        if cursors.number(each) is None
                    )
                yield Declare(span, symbol, value)
        if not declared:
            is_harmless = all(kind(part) != "UNEXPOSED_DECL" for part in parts)
            yield Block(span, ()) if is_harmless else self._unknown(span)

    def _expression(self, cursor: Cursor) -> Expression:
        if self._function.has_error(self._function.span(cursor)):
            return self._expressions.opaque(cursor)
        return self._expressions.convert(cursor)

    def _with_semicolon(self, span: Span) -> Span:
        following = lexer.skip_space(self._code, span.end)
        return span._replace(end=following + 1) if self._code.startswith(";", following) else span

    def _lexical_span(self, start: int) -> Span:
        return next(statement_spans(self._code, start, len(self._code)), Span(start, start))


def _reaching(span: Span, last: tuple[Statement, ...]) -> Span:
    """Clang's extent stops short of the last semicolon."""
    return Span(span.start, max([span.end, *(each.span.end for each in last)]))
