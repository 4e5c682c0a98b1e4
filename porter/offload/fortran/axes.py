"""The index ranges of array expressions, and the arithmetic between them, as Fortran text."""

import re
from typing import NamedTuple


class Bound(NamedTuple):
    """A term, which may be empty and needs no parentheses, plus a constant."""

    term: str = ""
    constant: int = 0

    @classmethod
    def of(cls, text: str) -> "Bound":
        if re.fullmatch(r"[-+]?\d+", text):
            return cls("", int(text))
        if offset := re.fullmatch(r"([\w%]+) *([-+]) *(\d+)", text):
            return cls.of(offset[1]).plus(cls("", int(offset[2] + offset[3])))
        return cls(text if re.fullmatch(r"[\w%]+(?:\([^()]*\))?", text) else f"({text})")

    def plus(self, other: "Bound") -> "Bound":
        return Bound(" + ".join(filter(None, (self.term, other.term))), self.constant + other.constant)

    def __str__(self) -> str:
        if not self.term:
            return str(self.constant)
        return f"{self.term} {'+' if self.constant > 0 else '-'} {abs(self.constant)}" if self.constant else self.term


class Axis(NamedTuple):
    lower: Bound
    upper: Bound
    stride: str = ""  # empty for 1

    def control(self) -> str:
        return ", ".join(filter(None, (str(self.lower), str(self.upper), self.stride)))

    def at(self, steps: int) -> "Position":
        """The place that many steps from its start."""
        return Position(str(steps + 1), Axis(Bound("", 1), Bound("", steps + 1)))

    def covering(self) -> str:
        """Bounds for an array that has every index of this axis."""
        if self.stride and not self.stride.isdigit():
            return f"min({self.lower}, {self.upper}):max({self.lower}, {self.upper})"
        return f"{self.lower}:{self.upper}"


class Position(NamedTuple):
    """A place along the axis that a loop runs over."""

    counter: str
    axis: Axis

    def on(self, other: Axis) -> str:
        """The subscript that is as many steps along another axis."""
        own = self.axis
        if own.stride == other.stride:
            return _shifted(self.counter, own.lower, other.lower)
        steps = _shifted(self.counter, own.lower, Bound())
        steps = steps if steps == self.counter else f"({steps})"
        if own.stride:
            steps += f" / {_factor(own.stride)}"
        if other.stride:
            steps += f" * {_factor(other.stride)}"
        return str(Bound(steps).plus(other.lower))

    def rotated(self, shift: str) -> "Position":
        """Where `cshift` takes this element from. The stride must be 1."""
        lower = self.axis.lower
        steps = _shifted(self.counter, lower, Bound.of(shift))
        extent = _shifted(self.axis.upper.term, lower, Bound("", self.axis.upper.constant + 1))
        return self._replace(counter=str(Bound(f"modulo({steps}, {extent})").plus(lower)))


def _shifted(index: str, old: Bound, new: Bound) -> str:
    """`index - old + new`."""
    term = index
    if old.term != new.term:
        term += f" + {new.term}" if new.term else ""
        term += f" - {old.term}" if old.term else ""
    return str(Bound(term.removeprefix(" + ").strip(), new.constant - old.constant))


def _factor(text: str) -> str:
    return text if text.isalnum() else f"({text})"
