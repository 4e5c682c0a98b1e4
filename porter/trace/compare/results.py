"""What a comparison found."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from porter.trace.records import Event, Summary
from porter.trace.sites import Site


class Cause(str, Enum):
    VALUES = "values"
    FAILED = "failed"  # the launch has an error status
    STOPPED = "stopped"  # a crash or a hang
    SEQUENCE = "sequence"  # the runs launch different things
    TRANSFER = "transfer"  # the port lacks a copy to the host


class Observation(NamedTuple):
    """One variable after one launch, in both runs."""

    position: int  # how many launches of the reference came before
    reference: Event
    port: Event
    variable: str
    expected: Summary
    found: Summary
    size: float = 0  # relative
    tolerance: float = 0
    statistic: str = ""

    @property
    def is_beyond_tolerance(self) -> bool:
        return self.size > self.tolerance


class Difference(NamedTuple):
    cause: Cause
    message: str
    position: int
    reference: Event | None
    port: Event | None
    variable: str = ""
    observation: Observation | None = None
    hints: tuple[str, ...] = ()
    rank: int = 0

    @property
    def event(self) -> Event:
        """In the port, unless the port lacks it."""
        event = self.port or self.reference
        assert event
        return event

    @property
    def site(self) -> Site:
        return self.event.site


@dataclass
class Comparison:
    first: Difference | None = None
    observations: list[Observation] = field(default_factory=list)  # of the rank that differs first, else the first
    ranks: int = 0
    launches: int = 0  # that were paired
    summaries: int = 0  # that were compared
    largest: Observation | None = None  # of the differences within tolerance
    notes: dict[str, None] = field(default_factory=dict)  # on what could not be compared
    is_poisoned: bool = False
