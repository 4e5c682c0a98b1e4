"""Polynomials with integer coefficients, over unknowns that are named by strings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

Monomial = tuple[str, ...]  # sorted, with an unknown repeated for each power


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        summed: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            summed[monomial] = summed.get(monomial, 0) + coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in summed.items() if coefficient}

    @classmethod
    def of(cls, value: int | str | Polynomial) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        return cls([((value,), 1) if isinstance(value, str) else ((), value)])

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        theirs = Polynomial.of(other).terms.items()
        return Polynomial((tuple(sorted(a + b)), x * y) for a, x in self.terms.items() for b, y in theirs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return " + ".join("*".join([str(factor), *monomial]) for monomial, factor in sorted(self.terms.items())) or "0"

    @property
    def constant(self) -> int | None:
        """Its value, if it has no unknowns."""
        return None if self.unknowns else self.terms.get((), 0)

    @property
    def unknowns(self) -> set[str]:
        return {unknown for monomial in self.terms for unknown in monomial}

    def linear_in(self, unknown: str) -> tuple[Polynomial, Polynomial] | None:
        """The `a` and `b` of `a * unknown + b`."""
        if any(monomial.count(unknown) > 1 for monomial in self.terms):
            return None
        terms = self.terms.items()
        slope = (
            (tuple(each for each in monomial if each != unknown), c) for monomial, c in terms if unknown in monomial
        )
        return Polynomial(slope), Polynomial(term for term in terms if unknown not in term[0])

    def substituted(self, values: dict[str, Polynomial]) -> Polynomial:
        terms: list[tuple[Monomial, int]] = []
        for monomial, coefficient in self.terms.items():
            product = Polynomial([(tuple(each for each in monomial if each not in values), coefficient)])
            for unknown in monomial:
                product = product * values[unknown] if unknown in values else product
            terms += product.terms.items()
        return Polynomial(terms)

    def divided(self, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        """A quotient and a remainder. Coefficients are rounded to the nearest multiple, to keep it small."""
        leading = max(divisor.terms, key=_order)
        factor = divisor.terms[leading]
        quotient, remainder, rest = Polynomial(), Polynomial(), self
        while rest.terms:
            monomial = max(rest.terms, key=_order)
            if not Counter(leading) - Counter(monomial):
                times = (2 * rest.terms[monomial] + factor) // (2 * factor)
                part = Polynomial([(tuple(sorted((Counter(monomial) - Counter(leading)).elements())), times)])
                quotient, rest = quotient + part, rest - part * divisor
            left = Polynomial([(monomial, rest.terms.get(monomial, 0))])
            remainder, rest = remainder + left, rest - left
        return quotient, remainder


def _order(monomial: Monomial) -> tuple[int, Monomial]:
    return len(monomial), monomial[::-1]
