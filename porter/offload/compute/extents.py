"""Works out from loop bounds which part of an array a region touches, as NVIDIA's compiler does."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis.polynomials import Polynomial
from porter.ir.program import (
    Branch,
    Declare,
    Element,
    Expression,
    Jump,
    Literal,
    Loop,
    Name,
    Node,
    Operation,
    Repeat,
    Shape,
    children,
    walk,
)
from porter.ir.source import words_in
from porter.offload.compute.region import Region


class _UnknownExtentError(Exception):
    pass


class Extent(NamedTuple):
    lowest: Polynomial
    highest: Polynomial


def extent_used(name: str, dimension: int, region: Region) -> Extent | None:
    """Of one subscript. None unless every use of the array has a subscript whose range is certain."""
    try:
        finder = _Finder(name, dimension, region)
        ranges = [each for statement in region.statements for each in finder.ranges(statement, {})]
        return Extent(_extreme([each.lowest for each in ranges], -1), _extreme([each.highest for each in ranges], 1))
    except _UnknownExtentError:
        return None


class _Finder:
    def __init__(self, name: str, dimension: int, region: Region) -> None:
        self._name = name
        self._dimension = dimension
        self._region = region
        self._values: dict[str, Expression] = {}  # of the region's own variables that are set once

    def ranges(self, node: Node, loops: dict[str, Loop], is_guarded: bool = False) -> Iterator[Extent]:
        inner = list(children(node))
        match node:
            case Element(_, Name(name=self._name), subscripts) if subscripts and not is_guarded:
                yield self._range(self._polynomial(subscripts[self._dimension], loops), loops)
                inner = list(node.subscripts)
            case Name(name=self._name) | Jump():
                raise _UnknownExtentError
            case Loop():
                loops = {**loops, node.index.name: node}
            case Declare(_, symbol, Expression() as value) if not self._is_assigned(symbol.name):
                self._values[symbol.name] = value
            case Branch(conditions=tests) | Operation(operator="?:" | "&&" | "||", operands=tests):
                is_guarded |= any(map(_tests_position, tests[:1] if isinstance(node, Operation) else tests))
            case Repeat():
                is_guarded = True
        for child in inner:
            yield from self.ranges(child, loops, is_guarded)

    def _is_assigned(self, name: str) -> bool:
        return any(use.written and use.name == name for use in self._region.whole.by_key.values())

    def _range(self, subscript: Polynomial, loops: dict[str, Loop]) -> Extent:
        lowest = highest = subscript
        for index, loop in reversed(loops.items()):
            if index not in lowest.unknowns | highest.unknowns:
                continue
            if loop.step and self._polynomial(loop.step, loops) != Polynomial.of(1):
                raise _UnknownExtentError
            first = self._polynomial(loop.first, loops)
            last = self._polynomial(loop.limit, loops) - int(not loop.inclusive)
            lowest, highest = _at_end(lowest, index, last, first), _at_end(highest, index, first, last)
        return Extent(lowest, highest)

    def _polynomial(self, expression: Expression, loops: dict[str, Loop]) -> Polynomial:
        """Macros stay names, since another build may give them other values."""
        written = self._region.dialect.unit.text[slice(*expression.span)]
        match expression:
            case Name(name=name) if name in loops:
                return Polynomial.of(name)
            case Name(name=name) if name in self._values:
                return self._polynomial(self._values[name], loops)
            case Name(_, name, symbol) if symbol and symbol.type.shape is Shape.SCALAR:
                if name not in self._region.whole.declared and not self._is_assigned(name):
                    return Polynomial.of(name)
            case Literal(_, text, int() as value) if text in words_in(written):
                return Polynomial.of(value)
            case Literal(integer=int()) if written.isidentifier():
                return Polynomial.of(written)
            case Operation() if written.isidentifier() and not any(isinstance(each, Name) for each in walk(expression)):
                return Polynomial.of(f"({written})")
            case Operation(_, "+" | "-" | "*" as operator, (left, right)):
                first, second = self._polynomial(left, loops), self._polynomial(right, loops)
                return first * second if operator == "*" else first + second if operator == "+" else first - second
        raise _UnknownExtentError


def _tests_position(test: Node) -> bool:
    """Whether a test looks at an integer other than in a subscript, and so may keep an access in bounds."""
    if isinstance(test, Name):
        return not test.symbol or test.symbol.type.base != "real"
    return not isinstance(test, Element) and any(map(_tests_position, children(test)))


def _sign(polynomial: Polynomial) -> int:
    """Sizes are taken to be positive."""
    signs = {1 if coefficient > 0 else -1 for coefficient in polynomial.terms.values()}
    at_one = sum(polynomial.terms.values())
    varying = {1 if coefficient > 0 else -1 for monomial, coefficient in polynomial.terms.items() if monomial}
    if len(signs) <= 1:
        return next(iter(signs), 0)
    if len(varying) == 1 and at_one * min(varying) >= -1:
        return min(varying)
    raise _UnknownExtentError


def _at_end(subscript: Polynomial, index: str, if_falling: Polynomial, if_rising: Polynomial) -> Polynomial:
    line = subscript.linear_in(index)
    if not line:
        raise _UnknownExtentError
    return subscript.substituted({index: if_rising if _sign(line[0]) >= 0 else if_falling})


def _extreme(values: list[Polynomial], direction: int) -> Polynomial:
    if not values:
        raise _UnknownExtentError
    best = values[0]
    for value in values[1:]:
        best = value if _sign(value - best) == direction else best
    return best


def spelled(polynomial: Polynomial) -> str:
    text = ""
    for monomial, coefficient in sorted(polynomial.terms.items(), key=lambda term: (-len(term[0]), term)):
        factors = monomial if abs(coefficient) == 1 and monomial else (str(abs(coefficient)), *monomial)
        text += ("-" if coefficient < 0 else "+") + "*".join(factors)
    return text.removeprefix("+") or "0"
