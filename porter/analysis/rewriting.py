"""Small tools on expressions: comparing them, classing them and replacing their parts."""

from collections.abc import Callable
from dataclasses import replace
from operator import is_
from typing import Any

from porter.analysis import library
from porter.analysis.places import key_of
from porter.ir.expression_types import type_of
from porter.ir.program import (
    Assignment,
    Call,
    Element,
    Expression,
    Literal,
    Member,
    Name,
    Opaque,
    Operation,
    Section,
    children,
    walk,
)

_INTEGER_FUNCTIONS = frozenset("size lbound ubound int nint floor ceiling".split())
_KEEP_TYPE = frozenset({"abs", "mod", "modulo", "max", "min"})


def signature(expression: Expression) -> str:
    """The same for expressions that are written alike."""
    match expression:
        case Name(_, name, symbol):
            return f"{name}@{symbol.offset}" if symbol else name
        case Literal(span, text, integer):
            return str(integer) if integer is not None else text or f"?{span.start}"
        case Member(name=label) | Call(name=label) | Operation(operator=label):
            pass
        case Element():
            label = "[]"
        case Section(_, lower, upper, stride):
            label = f":{bool(lower)}{bool(upper)}{bool(stride)}"
        case _:
            label = f"?{id(expression)}"
    if label == "cast":  # its type is not kept
        label += str(expression.span.end - expression.span.start)
    return f"{label}({','.join(signature(part) for part in children(expression) if isinstance(part, Expression))})"


def rewritten(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """With `change` applied to every part, innermost first. What does not change stays the same object."""

    if isinstance(expression, Name | Literal | Opaque):
        return change(expression)
    changed: dict[str, Any] = {}
    for name, value in vars(expression).items():
        if isinstance(value, Expression) and (new := rewritten(value, change)) is not value:
            changed[name] = new
        elif type(value) is tuple and value and isinstance(value[0], Expression):
            parts = tuple(rewritten(each, change) for each in value)
            if not all(map(is_, parts, value)):
                changed[name] = parts
    return change(replace(expression, **changed) if changed else expression)


def mentions(expression: Expression, variable: Name) -> bool:
    return any(isinstance(node, Name) and key_of(node) == key_of(variable) for node in walk(expression))


def is_plain(expression: Expression) -> bool:
    """Whether its value depends only on the variables that it names, and evaluating it changes nothing."""
    return not any(
        isinstance(node, Assignment | Opaque)
        or (isinstance(node, Call) and not (library.is_pure(node) or library.is_inquiry(node) or _is_data(node)))
        for node in walk(expression)
    )


def _is_data(call: Call) -> bool:
    return call.name == "data" and call.symbol is None and call.receiver is not None


def is_integer(expression: Expression) -> bool:
    """Names of unknown type count: where it matters, they stand in a subscript."""
    match expression:
        case Literal(integer=integer):
            return integer is not None
        case Call(_, name, arguments, None):
            return name in _INTEGER_FUNCTIONS or (name in _KEEP_TYPE and all(map(is_integer, arguments)))
        case Call(symbol=symbol) if symbol:
            return symbol.type.base == "integer"
        case Operation(_, "?:", (_, *choices)):
            return all(map(is_integer, choices))
        case Operation(_, "<" | ">" | "<=" | ">=" | "==" | "!=" | "!" | "&&" | "||"):
            return True
        case Operation(_, operator, operands) if operator != "*" or len(operands) == 2:
            return operator != "cast" and all(map(is_integer, operands))
    return type_of(expression).base not in ("real", "complex") and not isinstance(expression, Opaque | Assignment)
