"""Edits to expressions."""

from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import root_of
from porter.ir.findings import Edit

_TIGHT = (Op.NAME, Op.LITERAL, Op.MEMBER, Op.CALL, Op.INDEX, Op.PREFIX, Op.POSTFIX, Op.CAST, Op.PARENTHESES)


def prefixed(argument: Expression, prefix: str) -> list[Edit]:
    """Puts a cast or an operator before an argument, with parentheses where it would take only a part."""
    is_plain = argument.kind in _TIGHT and not root_of(argument).macro  # whose parameters may be anything
    return [Edit.insert(argument.start, prefix)] if is_plain else Edit.around_argument(argument.span, f"{prefix}(")
