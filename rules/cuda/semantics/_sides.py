"""Whether code runs on the GPU, on the host, or on both."""

from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Declared, Entity, Node
from porter.vendors.execution_spaces import Space, space_of


def runs_on_gpu(node: Node, names: Names) -> bool:
    return bool(_space_around(node, names) & (Space.DEVICE | Space.KERNEL))


def runs_on_host(node: Node, names: Names) -> bool:
    """True in a macro too, where it cannot be told."""
    return Space.HOST in _space_around(node, names) or not runs_on_gpu(node, names)


def _space_around(node: Node, names: Names) -> Space:
    """That of the innermost function or lambda around a node that states one."""
    functions = (each for each in (node, *node.ancestors()) if isinstance(each, Declared))
    spaces = (space_of(each, names) for each in functions if each.kind is Entity.FUNCTION)
    return next(filter(None, spaces), Space.UNSTATED)
