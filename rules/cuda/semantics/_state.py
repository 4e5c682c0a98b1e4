"""Which state an expression advances, such as a random number generator's."""

import re
from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Op
from porter.frontends.c.syntax.types import Types

_LIBRARY_GENERATOR = r"rand|random|rand_r|[dlmenj]rand48|gsl_(rng_get|rng_uniform|ran_)\w*"
_LIBRARY_READER = r"getchar|f?getc|strtok(_r)?|strsep"
# A function whose body is out of sight is taken by its name.
_GENERATOR_NAME = r"(?i).*(rand|rng|ran\d|uniform|gauss|gasdev).*"
_ENGINE = r"mt19937.*|minstd_rand0?|ranlux.*|knuth_b|random_device|.*_engine"
_DEEPEST = 4


def states_advanced(node: Node, types: Types, depth: int = 0) -> Iterator[str]:
    """A key for each. Two expressions with a key in common give other values in another order."""
    for part in node.walk():
        if not isinstance(part, Expression):
            continue
        if part.is_written and _outlives(part, types, is_in_callee=depth > 0):
            yield part.text
        elif part.kind is Op.CALL:
            yield from _advanced_by_call(part, types, depth)
        if part.kind is Op.NAME and depth < _DEEPEST:
            for _, body in types.names.macros(part.name):
                yield from states_advanced(body, types, depth + 1)


def _outlives(target: Expression, types: Types, is_in_callee: bool) -> bool:
    """Whether a write is still there for the next call."""
    if not is_in_callee:
        return True
    through_pointer = False
    while target.kind in (Op.MEMBER, Op.INDEX, Op.PREFIX, Op.PARENTHESES) and target.operands:
        through_pointer |= target.operator in ("->", "*")
        target = target.operands[0]
    for declared in types.names.meanings(target):
        is_local = declared.owner is not None and declared.owner.kind is Entity.FUNCTION
        if declared.kind is Entity.MACRO_PARAMETER or (is_local and "static" not in declared.specifiers):
            return declared.kind is Entity.PARAMETER and (through_pointer or declared.type.is_reference)
        return True
    return target.name == "this"


def _advanced_by_call(call: Expression, types: Types, depth: int) -> Iterator[str]:
    callee = call.operands[0]
    meanings = types.meanings(callee)
    if not meanings and callee.kind is Op.NAME:
        if re.fullmatch(_LIBRARY_GENERATOR, callee.name):
            yield "random numbers"
        elif re.fullmatch(_LIBRARY_READER, callee.name):
            yield "input"
        return
    variables = [each for each in meanings if each.kind in (Entity.VARIABLE, Entity.PARAMETER)]
    if any(each.type.name.endswith("_distribution") for each in variables):
        yield from (argument.text for argument in call.arguments[:1])
    elif any(re.fullmatch(_ENGINE, each.type.name) for each in variables):
        yield callee.text
    elif depth < _DEEPEST:
        yield from _advanced_by_functions(
            call, [each for each in meanings if each.kind is Entity.FUNCTION], types, depth
        )


def _advanced_by_functions(call: Expression, functions: list[Declared], types: Types, depth: int) -> Iterator[str]:
    callee = call.operands[0]
    defined = [each for each in functions if each.body]
    if functions and not defined and re.fullmatch(_GENERATOR_NAME, callee.name):
        yield "random numbers"
    owner = f"{callee.operands[0].text}." if callee.kind is Op.MEMBER else ""
    for function in defined:
        passed = {each.name: argument.text for each, argument in zip(function.parameters, call.arguments, strict=False)}
        for state in set(states_advanced(function.body, types, depth + 1)) if function.body else ():
            roots = [passed[word] for word in re.findall(r"\w+", state)[:1] if word in passed]
            yield roots[0] if roots else state if " " in state else owner + state
