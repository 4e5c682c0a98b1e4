"""Tells the functions that run on the GPU."""

import re
from collections.abc import Collection, Iterator

from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Declared, Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit

ON_GPU = frozenset({"__global__", "__device__"})

_QUALIFIED_LAMBDA = r"\]\s*(?:\([^()]*\)\s*)?[A-Z_]"
# Projects wrap the qualifiers in macros, such as MY_HOST_DEVICE.
_MACRO_FOR_GPU = r"[A-Z_]*(?:DEVICE|KERNEL|GLOBAL|HOST_?DEV|CUDA_CALLABLE|(?<![A-Z])HD)[A-Z_]*"


def functions_around(unit: CUnit, offset: int) -> Iterator[Declared]:
    """The function whose body holds an offset, and then the lambdas in it, as far as one may have qualifiers."""
    for node in syntax_of(unit).path_to(offset):
        if isinstance(node, Declared) and node.kind is Entity.FUNCTION and node.body and node.body.span.holds(offset):
            yield node
            if not re.compile(_QUALIFIED_LAMBDA).search(node.code, node.body.start, offset):
                return


def device_function_at(unit: CUnit, offset: int) -> Declared | None:
    """The outermost kernel, device function or device lambda around an offset. Macros count by their names."""
    for function in functions_around(unit, offset):
        if any(each in ON_GPU or re.fullmatch(_MACRO_FOR_GPU, each) for each in function.specifiers):
            return function
    return None


def runs_only_on_gpu(specifiers: Collection[str]) -> bool:
    return not ON_GPU.isdisjoint(specifiers) and "__host__" not in specifiers


def in_device_only_code(unit: CUnit, offset: int, names: Names | None = None) -> bool:
    """False where that cannot be told, as in a macro. With `names`, macros that stand for the qualifiers count."""
    for function in () if unit.directive_at(offset) else functions_around(unit, offset):
        specifiers = names.specifiers(function) if names else function.specifiers
        if not ON_GPU.isdisjoint(specifiers):
            return runs_only_on_gpu(specifiers)
    return False
