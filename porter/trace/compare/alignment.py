"""Walks through the launches of two runs together, and pairs them."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.trace.compare.matching import Matching
from porter.trace.records import Event
from porter.trace.sites import Kind, Site

_LONGEST_REPEAT = 200_000  # launches


class Pair(NamedTuple):
    reference: Event
    port: list[Event]  # several if the port split a region


class Between(NamedTuple):
    """The transfers since the previous pair. A port may add and merge those, so they are not paired one by one."""

    reference: list[Event]
    port: list[Event]
    has_other_launches: bool  # the port launched something that the reference lacks, perhaps to pack data


class Repeats(NamedTuple):
    """One run went through a loop more often, as a solver does that stops at a tolerance."""

    event: Event
    is_in_port: bool


class Parting(NamedTuple):
    """The runs go different ways. One that has ended has no event."""

    reference: Event | None
    port: Event | None


class _Run:
    def __init__(self, events: list[Event], origins: dict[int, int], keeps_others: bool) -> None:
        """`origins` gives the identity of the reference's site for that of each matched site."""
        self.launches: list[Event] = []
        self.origins: list[int] = []
        self.at = 0
        self._before: dict[int, list[Event]] = {}  # what is not paired, by the launch that follows it
        self._taken = 0
        for event in events:
            if id(event.site) in origins or (keeps_others and event.site.kind is not Kind.TRANSFER):
                self.launches.append(event)
                self.origins.append(origins.get(id(event.site), 0))
            else:
                self._before.setdefault(len(self.launches), []).append(event)

    @property
    def next(self) -> Event | None:
        return self.launches[self.at] if self.at < len(self.launches) else None

    @property
    def origin(self) -> int | None:
        return self.origins[self.at] if self.at < len(self.origins) else None

    def take_unpaired(self) -> list[Event]:
        taken = [event for index in range(self._taken, self.at + 1) for event in self._before.get(index, ())]
        self._taken = self.at + 1
        return taken

    def skip(self, launches: int) -> None:
        self.at += launches
        self._taken = self.at

    def run_length(self) -> int:
        """How many launches in a row have the origin of the next."""
        end = self.at
        while end < len(self.origins) and self.origins[end] == self.origins[self.at]:
            end += 1
        return end - self.at

    def repeats_until(self, origin: int | None) -> int:
        """How many launches pass until this run leaves the same place for `origin`; 0 if it never does."""
        origins = self.origins
        for end in range(self.at + 1, min(len(origins), self.at + _LONGEST_REPEAT)) if self.at else ():
            if origins[end] == origin and origins[end - 1] == origins[self.at - 1]:
                return end - self.at
        return 0


def align(
    reference: list[Event], port: list[Event], matching: Matching
) -> Iterator[Pair | Between | Repeats | Parting]:
    """It stops at a parting."""
    origins, twins = matching
    own_origins = {id(site): id(site) for site in origins.values()} | {
        id(twin): id(site) for twin, site in twins.items()
    }
    ours = _Run(reference, own_origins, keeps_others=True)
    theirs = _Run(port, {id(piece): id(site) for piece, site in origins.items()}, keeps_others=False)
    pieces: dict[int, list[Site]] = {}
    for piece, site in origins.items():
        pieces.setdefault(id(site), []).append(piece)
    while True:
        event = ours.next
        if event and ours.origin != theirs.origin and _may_be_absent(event):
            ours.at += 1
            continue
        if event and ours.origin == theirs.origin:
            yield from _between(ours, theirs)
            own = pieces[own_origins[id(event.site)]]
            if len(own) == 1 and own[0].loops <= event.site.loops and not event.site.has_branches:
                yield Pair(event, [theirs.launches[theirs.at]])
                ours.at, theirs.at = ours.at + 1, theirs.at + 1
            else:
                yield from _split_pairs(ours, theirs, any(each.loops > event.site.loops for each in own))
            continue
        repeats = [(run.repeats_until(other.origin), run is theirs) for run, other in ((ours, theirs), (theirs, ours))]
        launches, is_in_port = min((each for each in repeats if each[0]), default=(0, False))
        if not launches:
            yield from _between(ours, theirs)
            if event or theirs.next:
                yield Parting(event, theirs.next)
            return
        longer = theirs if is_in_port else ours
        yield Repeats(longer.launches[longer.at], is_in_port)
        longer.skip(launches)


def _between(ours: _Run, theirs: _Run) -> Iterator[Between]:
    reference, port = ours.take_unpaired(), theirs.take_unpaired()
    if reference or port:
        transfers = [event for event in port if event.site.kind is Kind.TRANSFER]
        yield Between(reference, transfers, len(transfers) < len(port))


def _may_be_absent(event: Event) -> bool:
    """A port leaves branches and scalar code to the host, and may replace a library's function."""
    site = event.site
    return site.has_branches or site.kind is Kind.LIBRARY or (site.kind is Kind.REGION and not site.variables)


def _split_pairs(ours: _Run, theirs: _Run, loops_on_host: bool) -> Iterator[Pair | Between]:
    """For a region that runs some times in a row, and the launches that the port made of it."""
    events = ours.launches[ours.at : ours.at + ours.run_length()]
    launches = theirs.launches[theirs.at : theirs.at + theirs.run_length()]
    rounds: list[list[Event]] = []
    for launch in launches:
        if not rounds or launch.site.line <= rounds[-1][-1].site.line:
            rounds.append([])
        rounds[-1].append(launch)
    if len(rounds) < len(events) or (len(rounds) > len(events) and loops_on_host):
        # Which launches belong to which run cannot be told, but the state after the last is the same.
        events, rounds = events[-1:], [launches]
        ours.at += ours.run_length() - 1
    for event, own in zip(events, rounds, strict=False):
        yield from _between(ours, theirs)
        yield Pair(event, own)
        ours.at, theirs.at = ours.at + 1, theirs.at + len(own)
