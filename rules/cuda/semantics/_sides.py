"""Whether code runs on the GPU, on the host, or on both."""

from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Declared, Entity, Node


def runs_on_gpu(node: Node, names: Names) -> bool:
    return not _specifiers_around(node, names).isdisjoint(("__device__", "__global__"))


def runs_on_host(node: Node, names: Names) -> bool:
    """True in a macro too, where it cannot be told."""
    return "__host__" in _specifiers_around(node, names) or not runs_on_gpu(node, names)


def _specifiers_around(node: Node, names: Names) -> set[str]:
    """Those of the functions and lambdas that hold a node."""
    functions = (each for each in (node, *node.ancestors()) if isinstance(each, Declared))
    return {word for each in functions if each.kind is Entity.FUNCTION for word in names.specifiers(each)}
