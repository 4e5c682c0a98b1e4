"""Where a kernel is launched, and with what."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis.device.calls import CallGraph, expressions_in, position_of
from porter.frontends.c.syntax.nodes import Declared, Expression, Node, Op
from porter.frontends.c.syntax.tree import Root, root_of

Expansions = tuple[Expression, ...]  # the uses of the macros that a node was reached through, the innermost last

_PREFIXES = ("cuda", "hip")
_BY_POINTER = {prefix + name for prefix in _PREFIXES for name in ("LaunchKernel", "LaunchCooperativeKernel")}
_SETTERS = {
    f"{prefix}FuncSet{name}" for prefix in _PREFIXES for name in ("Attribute", "CacheConfig", "SharedMemConfig")
}
_FIRST_ARGUMENT_OF_GGL = 5
_DEEPEST = 8


class Launch(NamedTuple):
    """Where a kernel's address goes somewhere else, that counts as a launch of which nothing is known."""

    mention: Node  # of the kernel's name
    block: Expression | None = None
    arguments: list[Expression] | None = None
    expansions: Expansions = ()


def launches_of(graph: CallGraph, kernel: Declared) -> list[Launch]:
    """Those in sight. `graph.is_all_in_sight` says whether there can be others."""
    return [launch for mention in graph.mentions(kernel) for launch in _launches_at(graph, mention, mention, ())]


def _launches_at(graph: CallGraph, mention: Node, name: Node, expansions: Expansions) -> Iterator[Launch]:
    if not isinstance(name, Expression) or len(expansions) > _DEEPEST:
        yield Launch(mention)
        return
    if (call := name.call) and len(call.configuration) > 1:
        yield Launch(mention, call.configuration[1], _spliced(call.arguments, expansions), expansions)
        return
    argument = _as_pointer(name)
    taker = argument.argument_of
    position = position_of(argument, taker) if taker else -1
    if not taker:
        yield Launch(mention)
    elif taker.name == "hipLaunchKernelGGL" and position == 0 and len(taker.arguments) > 2:
        arguments = _spliced(taker.arguments[_FIRST_ARGUMENT_OF_GGL:], expansions)
        yield Launch(mention, taker.arguments[2], arguments, expansions)
    elif taker.name in _BY_POINTER and position == 0 and len(taker.arguments) > 2:
        yield Launch(mention, taker.arguments[2], None, expansions)
    elif taker.name not in _SETTERS:
        uses = _uses_in_macros(graph, taker, position)
        if not uses:
            yield Launch(mention)
        for use in uses:
            yield from _launches_at(graph, mention, use, (*expansions, taker))


def _as_pointer(name: Expression) -> Expression:
    """With the casts, the `&` and the macro that may stand around a kernel's name."""
    while True:
        macro = name.argument_of if name.argument_of and name.argument_of.name == "HIP_KERNEL_NAME" else None
        outer = name.operand_of(Op.CAST) or name.operand_of(Op.PREFIX, "&") or macro
        if not outer:
            return name
        name = outer


def _uses_in_macros(graph: CallGraph, call: Expression, position: int) -> list[Expression]:
    """Where the macros that a call expands use an argument, other than in a message. None if one of them hides it."""
    found = []
    for body in graph.callees(call):
        uses = uses_of_parameter(body, position) if isinstance(body, Root) else None
        if not uses:
            return []
        found += uses
    return found


def uses_of_parameter(body: Root, position: int) -> list[Expression] | None:
    """Of a macro, less where it is made a string. None for a variadic one, or one that the body pastes."""
    parameters = body.macro.parameters if body.macro and body.macro.parameters else ()
    if not 0 <= position < len(parameters) or not parameters[position].isidentifier():
        return None
    names = [each for each in expressions_in(body) if each.kind is Op.NAME and each.name == parameters[position]]
    before = {each: each.code[body.start : each.start].rstrip() for each in names}
    if any(before[each].endswith("##") or each.code[each.end : body.end].lstrip().startswith("##") for each in names):
        return None
    return [each for each in names if not before[each].endswith("#")]


def _spliced(arguments: list[Expression], expansions: Expansions) -> list[Expression] | None:
    """With what `__VA_ARGS__` stands for in its place."""
    if not any("__VA_ARGS__" in each.text for each in arguments):
        return arguments
    macro = root_of(arguments[-1]).macro
    if arguments[-1].text != "__VA_ARGS__" or not expansions or not macro or not macro.parameters:
        return None
    rest = _spliced(expansions[-1].arguments[len(macro.parameters) - 1 :], expansions[:-1])
    return None if rest is None else [*arguments[:-1], *rest]
