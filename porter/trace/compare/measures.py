"""How far two summaries are apart, and how far rounding alone may put them."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from porter.trace.records import Event, Summary
from porter.trace.sites import Role, Site, Variable

NOT_FINITE = "number of NaNs and infinities"
DIGEST = "digest"
PLACES = "sum weighted by position"

_INHERITED = 30  # how much one launch may amplify what rounding has done so far
_FOR_ONE_VALUE = {"float64": 1e-8, "float32": 1e-4, "float16": 2e-2, "bfloat16": 5e-2}  # some half of the digits
_LARGEST_FOR_A_SUM = 0.05
_SMALLEST = {"float32": 1e-37, "float64": 1e-300}  # one GPU flushes subnormal numbers to zero, and another does not


class Scale(NamedTuple):
    """The magnitudes that differences are relative to."""

    absolute: float = 0
    norm: float = 0
    largest: float = 0

    @classmethod
    def of(cls, summary: Summary) -> "Scale":
        if summary.elements <= summary.not_finite or not math.isfinite(summary.squares) or summary.squares < 0:
            return cls()
        return cls(summary.absolute, math.sqrt(summary.squares), max(abs(summary.least), abs(summary.greatest)))

    def widened(self, other: "Scale") -> "Scale":
        return Scale(*map(max, self, other))


class Scales:
    """The largest magnitudes that each variable reaches in the reference.

    A residual that has converged, or a field that is still at rest, is all rounding if measured against itself.
    """

    def __init__(self, events: Iterable[Event]) -> None:
        self._by_site: dict[tuple[int, str], Scale] = {}
        self._by_memory: dict[tuple[int, int], Scale] = {}
        self._sightings: Counter[tuple[int, int]] = Counter()
        self.most_elements = 1
        self.largest_sum = 0.0
        for event in events:
            for variable, summary in event.data or ():
                self.most_elements = max(self.most_elements, summary.elements)
                if variable.role in (Role.WRITES, Role.SUMS, Role.COPIES_OUT, Role.COPIES_IN):
                    self._add(event.site, variable, summary)

    def _add(self, site: Site, variable: Variable, summary: Summary) -> None:
        scale, memory = Scale.of(summary), (summary.address, summary.elements)
        self._by_site[id(site), variable.name] = scale.widened(self._by_site.get((id(site), variable.name), scale))
        if summary.elements > 1 and summary.type.epsilon:
            self._by_memory[memory] = scale.widened(self._by_memory.get(memory, scale))
            self._sightings[memory] += 1
            self.largest_sum = max(self.largest_sum, scale.absolute)

    def of(self, site: Site, variable: Variable, summary: Summary) -> Scale:
        """One site may work on arrays of very different magnitudes, so an array is known by its memory if possible."""
        memory = (summary.address, summary.elements)
        known = self._by_memory[memory] if self._sightings[memory] > 1 else self._by_site.get((id(site), variable.name))
        return Scale.of(summary).widened(known or Scale())


def differences(reference: Summary, port: Summary, scale: Scale) -> dict[str, float]:
    """The relative difference in each statistic that differs."""
    if reference[3:] == port[3:]:
        return {}
    scale = scale.widened(Scale.of(port))
    if scale.largest < _SMALLEST.get(reference.type.name, 0):
        scale = Scale(1, 1, 1)
    found = {
        "sum": _relative(reference.sum, port.sum, scale.absolute),
        "sum of magnitudes": _relative(reference.absolute, port.absolute, scale.absolute),
        "norm": _relative(Scale.of(reference).norm, Scale.of(port).norm, scale.norm),
        "minimum": _relative(reference.least, port.least, scale.largest),
        "maximum": _relative(reference.greatest, port.greatest, scale.largest),
        PLACES: _relative(reference.weighted, port.weighted, scale.norm),
        NOT_FINITE: float(reference.not_finite != port.not_finite),
    }
    if not reference.type.epsilon:
        if reference.digest == port.digest:
            return {}  # large integers round as they are summed
        found[DIGEST] = max(*found.values(), 2**-53)
    return {name: size for name, size in found.items() if size}


def _relative(first: float, second: float, unit: float) -> float:
    if first == second or (math.isnan(first) and math.isnan(second)):
        return 0
    gap = abs(first - second)
    return min(gap / unit, 2) if unit and math.isfinite(gap) else 1


def tolerance(summary: Summary, role: Role, terms: int, inherited: float) -> float:
    """`terms` went into each value, and `inherited` is the largest difference that rounding has explained so far."""
    epsilon = summary.type.epsilon
    # A serial sum loses in step with its length; sums in any other order lose as its square root.
    of_the_sum = epsilon * (terms / 8 if role is Role.SUMS else 2 * math.sqrt(terms))
    return max(
        _FOR_ONE_VALUE[summary.type.name],
        min(of_the_sum, _LARGEST_FOR_A_SUM),
        min(_INHERITED * inherited, epsilon**0.25),
    )
