"""Computes part of a statement ahead of it, in a `block` that declares what the new code needs."""

from collections.abc import Sequence

from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.lone import Lone
from porter.ir.pragmas import Line
from porter.ir.source import Span
from porter.offload.fortran.writing import code, deeper, within

from .change import CannotPortError, Change


def hoist(
    change: Change,
    statement: SourceStatement,
    lone: Lone,
    offset: int,
    ahead: Sequence[Line],
    behind: Sequence[Line] = (),
) -> None:
    """`ahead` starts with the declarations. `offset` is that of the part, which the change substitutes."""
    if lone.span.holds(offset):
        change.replace(lone.span, within("block", [*ahead, code(change.text(lone.span)), *behind], "end block"))
        return
    construct = change.file.semantics.statement_after(statement.start)
    if lone.header not in ("if", "do", "selectcase", "associate") or not construct:
        raise CannotPortError("compute this in a statement of its own, and test the result", offset)
    span = Span(statement.start, construct.span.end)
    change.before(span.start, [code("block"), *deeper(ahead)], change.opens(span))
    change.after(span.end, [code("end block")], change.closes(span))
