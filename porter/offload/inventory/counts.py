"""OpenACC's dynamic reference count at an `exit data`, found by running the program's entries and exits on paper."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from porter.ir.program import Branch, Loop, Repeat, Statement, children
from porter.offload.inventory.aliases import (
    LONGEST_PATH,
    Alias,
    Path,
    alias_moved_by,
    aliases_of,
    in_callers,
    pointer_partners,
)
from porter.offload.inventory.program import Move, Program
from porter.offload.reading.base import Reader

MANY = 4  # stands for this count and all above it
MOST_PROCEDURES = 40  # each must be parsed; past this many the count is unknown
Counts = frozenset[int]
_ANY: Counts = frozenset(range(MANY + 1))
_ZERO: Counts = frozenset({0})
_Name = tuple[str, int, Path]  # the data in one procedure: the file, where the procedure starts, and the path


class _Event(NamedTuple):
    offset: int
    move: Move | None
    callee: _Name | None
    controls: tuple[Statement, ...] = ()  # the loops and branches around it, outermost first


def dynamic_counts(alias: Alias, condition: str, program: Program, takes_branches: bool = False) -> Counts:
    """Those that the data may have just before the alias's place, whenever `condition` holds.

    With `takes_branches`, every test around a directive is taken to hold, and every loop to run.
    """
    names = {each.path[-1] for each in aliases_of(alias)}
    key, project = alias.reader.key, alias.reader.project
    history = _History(condition, takes_branches)
    for move in program.moves:
        is_alike = move.is_of_parameter and len(move.variable.parts) == 1
        if is_alike or key(move.variable.parts[-1].name) in names:
            history.add(alias_moved_by(move, project), move)
    history.add(alias)
    return _ANY if history.is_too_long else history.before(alias)


def _name_of(alias: Alias) -> _Name:
    procedure = alias.reader.heading_at(alias.offset)
    return alias.reader.unit.path, procedure.span.start if procedure else 0, alias.path


class _History:
    def __init__(self, condition: str, takes_branches: bool) -> None:
        self._takes_branches = takes_branches
        self._condition = condition
        self._events: dict[_Name, list[_Event]] = {}
        self._ordered: dict[_Name, list[_Event]] = {}
        self._places: dict[_Name, Alias] = {}
        self._seen: dict[_Name, dict[int, Counts]] = {}
        self._after: dict[tuple[_Name, Counts], Counts] = {}
        self._running: set[tuple[str, _Name]] = set()

    @property
    def is_too_long(self) -> bool:
        return len(self._events) > MOST_PROCEDURES

    def add(self, alias: Alias, move: Move | None = None, callee: _Name | None = None) -> None:
        """Notes an event, and for a procedure's first one the calls that lead to it."""
        if self.is_too_long:
            return
        name = _name_of(alias)
        is_new = name not in self._events and len(alias.path) <= LONGEST_PATH
        self._places[name] = alias
        self._events.setdefault(name, []).append(_Event(alias.offset, move, callee))
        for caller in in_callers(alias, through_globals=True) if is_new else ():
            self.add(caller, callee=name)
            if self.is_too_long:
                break

    def before(self, alias: Alias) -> Counts:
        name = _name_of(alias)
        if name in self._seen:
            return self._seen[name].get(alias.offset, _ANY)
        if ("before", name) in self._running:
            return _ANY
        self._running.add(("before", name))
        on_entry = _union(self.before(each) for each in in_callers(alias, through_globals=True)) or _ZERO
        self._running.remove(("before", name))
        self._seen[name] = {}
        self._run(name, on_entry, self._seen[name])
        return self._seen[name].get(alias.offset, _ANY)

    def _run(self, name: _Name, counts: Counts, seen: dict[int, Counts]) -> Counts:
        """The counts after a procedure. `seen` gathers those before each of its events."""
        alias = self._places.get(name)
        if not alias or ("run", name) in self._running or any(pointer_partners(alias)):
            return _ANY
        self._running.add(("run", name))
        events = self._events_in_order(name)
        counts = self._sequence(events, 0, counts, seen)
        self._running.remove(("run", name))
        is_left_early = not self._takes_branches and "return" in alias.reader.unit.code[name[1] : events[-1].offset]
        return _union([counts, *seen.values()]) if is_left_early else counts

    def _events_in_order(self, name: _Name) -> list[_Event]:
        """With their controls, for which the procedure must be parsed. Most procedures are never asked about."""
        if name not in self._ordered:
            reader = self._places[name].reader
            events = sorted(self._events[name], key=lambda event: event.offset)
            self._ordered[name] = [each._replace(controls=_controls_around(each.offset, reader)) for each in events]
        return self._ordered[name]

    def _called(self, name: _Name, counts: Counts) -> Counts:
        if (name, counts) not in self._after:
            self._after[name, counts] = self._run(name, counts, {})
        return self._after[name, counts]

    def _sequence(self, events: list[_Event], depth: int, counts: Counts, seen: dict[int, Counts]) -> Counts:
        for _, grouped in groupby(events, key=lambda event: [each.span for each in event.controls[depth : depth + 1]]):
            group = list(grouped)
            if len(group[0].controls) > depth:
                counts = self._controlled(group, depth, counts, seen)
                continue
            previous = -1
            for event in group:
                if event.offset != previous:
                    seen[event.offset] = seen.get(event.offset, frozenset()) | counts
                previous = event.offset
                counts = self._called(event.callee, counts) if event.callee else self._moved(event.move, counts)
        return counts

    def _controlled(self, events: list[_Event], depth: int, counts: Counts, seen: dict[int, Counts]) -> Counts:
        control = events[0].controls[depth]
        if self._takes_branches and not (isinstance(control, Branch) and control.exhaustive):
            counts = self._sequence(events, depth + 1, counts, seen)
            if isinstance(control, Branch):
                return counts
        if isinstance(control, Branch):
            # A directive between two arms may belong to either, so there each event may be skipped.
            for arm in (
                [events]
                if len(control.arms) == 1
                else [list(own) for _, own in groupby(events, lambda each: each.offset)]
            ):
                counts |= self._sequence(arm, depth + 1, counts, seen)
            return counts
        while not (after := self._sequence(events, depth + 1, counts, seen)) <= counts:
            counts |= after
        return counts

    def _moved(self, move: Move | None, counts: Counts) -> Counts:
        if not move:
            return counts  # the place that is asked about
        if move.is_entry:
            after = frozenset(min(count + 1, MANY) for count in counts)
        else:
            after = _ZERO if move.finalizes else frozenset(max(count - 1, 0) for count in counts) | (counts & {MANY})
        return after if self._takes_branches or move.condition in ("", self._condition) else after | counts


def _controls_around(offset: int, reader: Reader) -> tuple[Statement, ...]:
    semantics = reader.semantics
    body = semantics.procedure_at(offset)
    candidates: Iterable[object] = semantics.statements_in(body) if body else ()
    found = []
    while inner := next((s for s in candidates if isinstance(s, Statement) and s.span.holds(offset)), None):
        if isinstance(inner, Branch | Loop | Repeat):
            found.append(inner)
        candidates = children(inner)
    return tuple(found)


def _union(sets: Iterable[Counts]) -> Counts:
    return frozenset().union(*sets)
