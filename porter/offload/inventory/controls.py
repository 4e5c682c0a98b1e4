"""The loops and branches around a place."""

from collections.abc import Iterable

from porter.ir.program import Branch, Loop, Repeat, Statement, children
from porter.offload.reading.base import Reader


def controls_around(offset: int, reader: Reader) -> tuple[Statement, ...]:
    """Outermost first."""
    semantics = reader.semantics
    body = semantics.procedure_at(offset)
    candidates: Iterable[object] = semantics.statements_in(body) if body else ()
    found = []
    while inner := next((s for s in candidates if isinstance(s, Statement) and s.span.holds(offset)), None):
        if isinstance(inner, Branch | Loop | Repeat):
            found.append(inner)
        candidates = children(inner)
    return tuple(found)
