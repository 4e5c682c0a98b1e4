"""Tells the functions that run on the GPU."""

import re

from porter.frontends.c.scopes import Scope, scopes_of
from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Declared, Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit

_QUALIFIED_LAMBDA = r"\]\s*(?:\([^()]*\)\s*)?[A-Z_]"
_ON_GPU = r"\b__(?:global|device)__\b"
# Projects wrap the qualifiers in macros, such as MY_HOST_DEVICE. One that stands before the parameters counts.
_THROUGH_A_MACRO = (
    r"\A[^(]*\b[A-Z_]*(?:DEVICE|KERNEL|GLOBAL|HOST_?DEV|CUDA_CALLABLE|(?<![A-Z])HD)[A-Z_]*\s[^(=]*\w\s*\("
)


def device_function_at(unit: CUnit, offset: int) -> Scope | None:
    """The body of the outermost kernel, device function or device lambda around an offset."""
    scopes = scopes_of(unit)
    heads = ((scope, scopes.head_of(scope)) for scope in reversed(scopes.around(offset)))
    return next((scope for scope, head in heads if re.search(f"{_ON_GPU}|{_THROUGH_A_MACRO}", head)), None)


def runs_only_on_gpu(head: str) -> bool:
    return bool(re.search(_ON_GPU, head)) and "__host__" not in head


def in_device_only_code(unit: CUnit, offset: int, names: Names | None = None) -> bool:
    """False where that cannot be told, as in a macro. With `names`, macros that stand for the qualifiers count."""
    for node in () if unit.directive_at(offset) else syntax_of(unit).path_to(offset):
        if isinstance(node, Declared) and node.kind is Entity.FUNCTION:
            specifiers = names.specifiers(node) if names else node.specifiers
            if not specifiers.isdisjoint(("__global__", "__device__")):
                return "__host__" not in specifiers
            if not re.compile(_QUALIFIED_LAMBDA).search(node.code, node.start, offset):
                break
    return False
