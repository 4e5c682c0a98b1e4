"""Proves that an equation between subscripts has no solution within the bounds of the loops."""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from porter.analysis.polynomials import Polynomial

_MOST_DIMENSIONS = 5


class Range(NamedTuple):
    """The inclusive bounds of an unknown, in terms of the unknowns before it. None where there is none."""

    unknown: str
    lower: Polynomial | None
    upper: Polynomial | None


class Prover:
    """Unknowns with no range are the same throughout the loop. Every range is known to hold a value."""

    def __init__(self, ranges: Sequence[Range]) -> None:
        self._ranges = ranges
        self._varying = {each.unknown for each in ranges}
        self._shifts: list[dict[str, Polynomial]] = []
        self._not_negative: set[str] = set()
        self._verdicts: dict[Polynomial, bool] = {}
        for each in ranges:
            if each.lower is not None and each.upper is not None:
                self._assume(self._highest(each.upper - each.lower))

    def never_zero(self, value: Polynomial, depth: int = 0) -> bool:
        if value not in self._verdicts:
            self._verdicts[value] = self._never_zero(value, depth)
        return self._verdicts[value]

    def _never_zero(self, value: Polynomial, depth: int) -> bool:
        if value.constant is not None:
            return value.constant != 0
        divisor = gcd(*(coefficient for monomial, coefficient in value.terms.items() if monomial))
        if divisor and value.terms.get((), 0) % divisor:
            return True
        if self.always_positive(value) or self.always_positive(-value):
            return True
        # A flattened subscript is `stride * q + r`. If r is always smaller than the stride, both must be zero.
        for stride in self._strides(value) if depth < _MOST_DIMENSIONS else ():
            quotient, remainder = value.divided(stride)
            is_smaller = self.always_positive(stride - remainder) and self.always_positive(stride + remainder)
            if is_smaller and (self.never_zero(quotient, depth + 1) or self.never_zero(remainder, depth + 1)):
                return True
        return False

    def always_positive(self, value: Polynomial) -> bool:
        highest = self._highest(-value)
        return highest is not None and self._is_not_negative(-highest - 1)

    def _strides(self, value: Polynomial) -> list[Polynomial]:
        forms = (value.linear_in(each.unknown) for each in self._ranges)
        slopes = [form[0] for form in forms if form and form[0].terms and not form[0].unknowns & self._varying]
        strides = (slope if self._is_not_negative(slope) else -slope for slope in slopes)
        return [stride for stride in dict.fromkeys(strides) if stride.constant != 1]

    def _highest(self, value: Polynomial) -> Polynomial | None:
        """An upper bound that is the same throughout the loop."""
        for unknown, lower, upper in reversed(self._ranges):
            form = value.linear_in(unknown)
            if form is None:
                return None
            slope, rest = form
            if slope.terms:
                bound = upper if self._is_not_negative(slope) else lower if self._is_not_negative(-slope) else None
                if bound is None:
                    return None
                value = slope * bound + rest
        return value

    def _shifted(self, value: Polynomial) -> Polynomial:
        for shift in self._shifts:
            value = value.substituted(shift)
        return value

    def _is_not_negative(self, value: Polynomial) -> bool:
        return self._has_no_negative_term(self._shifted(value))

    def _has_no_negative_term(self, value: Polynomial) -> bool:
        return all(coefficient > 0 for coefficient in value.terms.values()) and value.unknowns <= self._not_negative

    def _assume(self, not_negative: Polynomial | None) -> None:
        """Learns `x + rest >= 0` by writing x as `x' - rest`, where x' is not negative."""
        if not_negative is None:
            return
        fact = self._shifted(not_negative)
        for unknown in sorted(fact.unknowns):
            form = fact.linear_in(unknown)
            is_new = unknown not in self._not_negative
            if form and form[0].constant == 1 and (is_new or self._has_no_negative_term(-form[1])):
                self._shifts.append({unknown: Polynomial.of(unknown) - form[1]})
                self._not_negative.add(unknown)
                return
