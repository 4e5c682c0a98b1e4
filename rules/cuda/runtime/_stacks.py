"""How much stack a device function needs, as far as its source says."""

from porter.frontends.c.syntax.constants import Constants
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Op
from porter.frontends.c.syntax.types import Types

LARGEST_STACK = 16384  # that ROCm 6 gives a thread
_UNKNOWN_ARRAY = 2048
_DEEPEST = 8


def array_bytes(
    function: Declared, types: Types, constants: Constants, known: dict[Declared, int], depth: int = 0
) -> int:
    """The size of its local arrays, and of those along the deepest chain of calls from it."""
    if function not in known and function.body and depth < _DEEPEST:
        known[function] = own = below = 0
        for node in function.body.walk():
            if isinstance(node, Declared) and node.kind is Entity.VARIABLE and node.extents:
                if node.specifiers.isdisjoint(("static", "extern", "__shared__")):
                    own += constants.size(node) or _UNKNOWN_ARRAY
            elif isinstance(node, Expression) and node.kind is Op.CALL:
                callees = (each for each in types.names.meanings(node.operands[0]) if each.kind is Entity.FUNCTION)
                below = max([below, *(array_bytes(each, types, constants, known, depth + 1) for each in callees)])
        known[function] = own + below
    return known.get(function, 0)
