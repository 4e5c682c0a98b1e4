"""Recognises the scalars into which a loop only accumulates."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis import library
from porter.analysis.places import key_of
from porter.analysis.rewriting import is_integer, is_plain, mentions, signature
from porter.ir.program import (
    Assignment,
    Block,
    Branch,
    Call,
    Evaluate,
    Expression,
    Name,
    Node,
    Operation,
    Shape,
    Statement,
    children,
    walk,
)

_COMBINERS = {"+": "+", "-": "+", "*": "*", "&": "&", "|": "|", "^": "^", "&&": "&&", "||": "||"}
_INTRINSICS = (
    {"iand": "&", "ior": "|", "ieor": "^"} | dict.fromkeys(library.MAXIMA, "max") | dict.fromkeys(library.MINIMA, "min")
)


class Reduction(NamedTuple):
    operator: str  # as C's OpenMP spells it
    variable: str


def reduction_of(variable: Name, body: tuple[Statement, ...]) -> Reduction | None:
    """A template's parameter is taken for a number. If it is none, the compiler rejects the clause."""
    if variable.symbol is None or variable.symbol.type.shape not in (Shape.SCALAR, Shape.UNKNOWN):
        return None
    operators = {operator for statement in body for operator in _uses(statement, variable)}
    operator = operators.pop() if len(operators) == 1 else None
    return Reduction(operator, variable.name) if operator else None


def _uses(node: Node, variable: Name) -> Iterator[str | None]:
    """The operator of each update; None for any other use."""
    if isinstance(node, Statement) and (operator := _update(node, variable)):
        yield operator
    elif _is(node, variable):
        yield None
    else:
        for child in children(node):
            yield from _uses(child, variable)


def _is(node: Node, variable: Name) -> bool:
    return isinstance(node, Name) and key_of(node) == key_of(variable)


def _update(statement: Statement, variable: Name) -> str | None:
    match statement:
        case Evaluate(_, Assignment(span, target, operator, value)) if _is(target, variable):
            combined = Operation(span, operator, (target, value)) if operator else value
            found = _combiner(combined, variable)
            assert variable.symbol
            base = variable.symbol.type.base
            # An integer rounds after each step, and a Boolean saturates, so the order would matter.
            if (
                found in ("+", "*")
                and base not in ("real", "complex", "")
                and (base == "logical" or not is_integer(combined))
            ):
                return None
            return found
        case Branch(_, (test,), ((only,),), False):
            while isinstance(only, Block) and len(only.body) == 1:
                only = only.body[0]
            if isinstance(only, Evaluate) and isinstance(update := only.expression, Assignment):
                is_plain_update = _is(update.target, variable) and not update.operator
                return _extreme(test, update.value, update.target, variable) if is_plain_update else None
    return None


def _combiner(value: Expression, variable: Name) -> str | None:
    """The operator with which the variable, named once, is combined with other values."""
    match value:
        case Operation(_, "?:", (test, chosen, otherwise)):
            return _extreme(test, chosen, otherwise, variable)
        case Operation(_, spelled, (_, _) as operands) if spelled in _COMBINERS:
            operator = _COMBINERS[spelled]
            if spelled == "-" and mentions(operands[1], variable):
                return None
            if spelled in ("&&", "||") and any(isinstance(node, Assignment) for node in walk(value)):
                return None
            parts: tuple[Expression, ...] = operands
        case Call(_, name, parts, None) if name in _INTRINSICS:
            operator = _INTRINSICS[name]
        case _:
            return None
    holding = [part for part in parts if mentions(part, variable)]
    is_chain = len(holding) == 1 and (_is(holding[0], variable) or _combiner(holding[0], variable) == operator)
    return operator if is_chain else None


def _extreme(test: Expression, chosen: Expression, otherwise: Expression, variable: Name) -> str | None:
    """For `test ? chosen : otherwise`, where the test compares the two."""
    if not isinstance(test, Operation) or test.operator not in ("<", "<=", ">", ">=") or not is_plain(test):
        return None
    other = otherwise if _is(chosen, variable) else chosen
    if mentions(other, variable) or not (_is(chosen, variable) or _is(otherwise, variable)):
        return None
    compared, choices = list(map(signature, test.operands)), [signature(chosen), signature(otherwise)]
    if choices not in (compared, compared[::-1]):
        return None
    return "max" if test.operator.startswith(">") == (choices == compared) else "min"
