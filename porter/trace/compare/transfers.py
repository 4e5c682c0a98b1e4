"""Compares what two runs moved between the same two launches."""

from collections.abc import Callable
from typing import NamedTuple

from porter.trace.compare.alignment import Between
from porter.trace.compare.values import Judge, Side, are_alike, sides_of
from porter.trace.records import Event
from porter.trace.sites import Role, Variable

_COPIES = (Role.COPIES_IN, Role.COPIES_IN_UNSET, Role.COPIES_OUT)


class Move(NamedTuple):
    event: Event
    variable: Variable

    @property
    def sides(self) -> list[Side]:
        """A struct has one for each field."""
        name = self.variable.name
        return [
            each for each in sides_of(self.event) if name in (each.variable.name, each.variable.name.rpartition("+")[0])
        ]


def compare_transfers(between: Between, judge: Judge, suspect: Callable[[str], None]) -> list[Move]:
    """The result has the reference's copies that the port lacks."""
    missing = []
    for is_inbound in (False, True):
        ours, theirs = _by_name(between.reference, is_inbound), _by_name(between.port, is_inbound)
        pairs: list[tuple[Move, Move]] = []
        for name in ours.keys() & theirs.keys():
            own, other = ours[name], theirs[name]
            pairs += zip(own, other, strict=True) if len(own) == len(other) else [(own[-1], other[-1])]
        left = [moves[-1] for name, moves in ours.items() if name not in theirs]
        right = [moves[-1] for name, moves in theirs.items() if name not in ours]
        # A port may move data through a pointer or an associate name of its own, or row by row.
        if are_alike(_all_sides(left), _all_sides(right)) and len(left) == len(right):
            pairs += zip(left, right, strict=True)
        else:
            if not any(move.variable.role in _COPIES for move in right):
                missing += [move for move in left if move.variable.role in _COPIES and move.sides]
            for side in _all_sides([move for move in right if move.variable.role is Role.CREATES]):
                judge.note_fresh(None, side)
        order = {id(event): number for number, event in enumerate(between.reference)}
        pairs.sort(key=lambda pair: (order[id(pair[0].event)], pair[0].event.site.variables.index(pair[0].variable)))
        for our_move, their_move in pairs:
            for ours_now, theirs_now in zip(our_move.sides, their_move.sides, strict=False):
                _compare_sides(ours_now, theirs_now, judge, suspect)
    return missing


def _compare_sides(ours: Side, theirs: Side, judge: Judge, suspect: Callable[[str], None]) -> None:
    """What goes to the device may hold bytes that nothing set and nothing reads, so only its effects count."""
    role, name, place = ours.variable.role, ours.variable.name, theirs.event.site.place
    is_dropped = theirs.variable.role is Role.CREATES
    if role is Role.COPIES_OUT:
        judge.compare(ours, theirs)
    elif role is Role.CREATES or (role is Role.COPIES_IN_UNSET and not is_dropped):
        judge.note_fresh(ours, theirs)
    elif role.is_inbound and judge.differ_as_input(ours, theirs):
        if is_dropped:
            suspect(f"the port does not copy {name} to the device at {place}")
        else:
            suspect(f"{name} differs already as the host copies it to the device at {place}")


def _by_name(events: list[Event], is_inbound: bool) -> dict[str, list[Move]]:
    """A directive that finds its data in place moves nothing."""
    found: dict[str, list[Move]] = {}
    for event in events:
        for move in (Move(event, each) for each in event.site.variables if each.role.is_inbound == is_inbound):
            if event.data is None or move.sides:
                found.setdefault(move.variable.name, []).append(move)
    return found


def _all_sides(moves: list[Move]) -> list[Side]:
    return [side for move in moves for side in move.sides]
