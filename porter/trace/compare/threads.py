"""Compares what one thread launched in each of two runs."""

from collections.abc import Callable, Iterable

from porter.trace.compare.alignment import Between, Pair, Parting, Repeats, align
from porter.trace.compare.matching import Matching
from porter.trace.compare.results import Cause, Difference, Observation
from porter.trace.compare.transfers import compare_transfers
from porter.trace.compare.values import Judge, Options, Side, are_alike, sides_of
from porter.trace.records import Event, Trace
from porter.trace.sites import Kind, Role

_JUMP = 1000  # a difference this many times any before it is new, and has not grown out of them
_MOST_SUSPECTS = 3


class ThreadComparison:
    def __init__(
        self, reference: Trace, port: Trace, judge: Judge, options: Options, note: Callable[[str], None]
    ) -> None:
        self.launches = 0
        self._reference, self._port = reference, port
        self._judge = judge
        self._options = options
        self._note = note
        self._other: list[Difference] = []  # those that are not in values
        self._suspects: list[tuple[int, str]] = []  # harmless unless a difference follows
        self._first_passed: tuple[int, Event] | None = None  # of the launches that have no summaries

    def run(self, reference: list[Event], port: list[Event], matching: Matching) -> Difference | None:
        for step in align(reference, port, matching):
            match step:
                case Pair():
                    self._pair(step)
                case Between():
                    self._transfers(step, port)
                case Repeats(event, is_in_port):
                    run = "port" if is_in_port else "reference"
                    self._suspect(f"the {run} goes through the loop around {event.site.place} more often")
                case Parting():
                    self._parting(step, port)
        has_ended = self._port.has_exited or self._port.is_full
        if port and self._reference.has_exited and not (has_ended or self._other):
            self._stopped(port[-1])
        candidates = [*filter(None, [self._first_in_values()]), *self._other[:1]]
        first = min(candidates, key=lambda each: each.position, default=None)
        return first._replace(hints=(*first.hints, *self._hints(first))) if first else None

    def _pair(self, pair: Pair) -> None:
        self.launches += 1
        self._judge.position += 1
        reference = pair.reference
        for event in pair.port:
            if event.status and not reference.status:
                self._differs(Cause.FAILED, f"it fails with status {event.status} in the port", reference, event)
        if reference.status:
            self._note(f"{reference.site.place} fails in the reference, with status {reference.status}")
        if reference.data is None or any(event.data is None for event in pair.port):
            self._first_passed = self._first_passed or (self._judge.position, reference)
        ours = {side.variable.name: side for side in sides_of(reference)}
        theirs: dict[str, Side] = {}
        for event in pair.port:  # the last launch that writes a variable has its value after the region
            for variable in event.site.variables:
                theirs = {name: side for name, side in theirs.items() if name.partition("#")[0] != variable.name}
            theirs |= {side.variable.name: side for side in sides_of(event)}
        for name, side in theirs.items():
            if name in ours:
                self._judge.compare(ours[name], side)
        # An argument or an allocation may have been renamed, or have another number.
        left = [side for name, side in ours.items() if name not in theirs]
        right = [side for name, side in theirs.items() if name not in ours]
        if reference.site.kind is not Kind.REGION and are_alike(left, right):
            for our_side, their_side in zip(left, right, strict=True):
                self._judge.compare(our_side, their_side)

    def _transfers(self, between: Between, port: list[Event]) -> None:
        self._judge.position += 1
        missing = compare_transfers(between, self._judge, self._suspect)
        if between.has_other_launches or self._is_cut_short(between, port):
            return
        for event, variable in missing:
            if self._options.ignores(variable.name):
                continue
            if variable.role is Role.COPIES_OUT:
                message = f"the reference copies {variable.name} to the host here, and the port does not"
                self._differs(Cause.TRANSFER, message, event, None, variable.name)
            else:
                self._suspect(
                    f"the port lacks the reference's copy of {variable.name} to the device at {event.site.place}"
                )

    def _is_cut_short(self, between: Between, port: list[Event]) -> bool:
        """Whether the port's trace ends here without the program having ended."""
        if self._port.has_exited and not self._port.is_full:
            return False
        return not between.port or between.port[-1] is port[-1]

    def _parting(self, parting: Parting, port: list[Event]) -> None:
        ours, theirs = parting
        self._judge.position += 1
        if ours and theirs:
            message = f"the reference runs {ours.site.title} here, and the port goes on to {theirs.site.place} instead"
            self._differs(Cause.SEQUENCE, message, ours, None)
        elif theirs and self._reference.has_exited and not self._reference.is_full:
            self._differs(Cause.SEQUENCE, "the port runs this after the reference has ended", None, theirs)
        elif ours and self._port.has_exited and not self._port.is_full:
            self._differs(Cause.SEQUENCE, "the port exits before it has run this", ours, None)
        elif ours and port and not self._port.is_full:
            self._stopped(port[-1])

    def _stopped(self, last: Event) -> None:
        hints: tuple[str, ...] = ()
        if last.data is None:
            where, hints = "in or near this", ("PORTER_TRACE_STEPS=all waits for every launch, and so names the one.",)
        else:
            where = "in this" if last.status is None else "on the host, after this"
        message = f"the port crashed, hangs or was killed {where}"
        self._other.append(Difference(Cause.STOPPED, message, self._judge.position, None, last, hints=hints))

    def _differs(
        self, cause: Cause, message: str, ours: Event | None, theirs: Event | None, variable: str = ""
    ) -> None:
        if not self._other:
            self._other.append(Difference(cause, message, self._judge.position, ours, theirs, variable))

    def _suspect(self, text: str) -> None:
        self._suspects.append((self._judge.position, text))
        self._note(text)

    def _first_in_values(self) -> Difference | None:
        """If the difference grew past its tolerance, it is traced back to where it leapt out of the rounding."""
        largest, leap = 0.0, None
        for each in self._judge.observations:
            is_leap = each.size > _JUMP * max(largest, 4 * each.expected.type.epsilon)
            if not each.is_beyond_tolerance:
                is_noise = each.size > each.expected.type.epsilon**0.25
                leap, largest = (leap, largest) if is_noise else (each if is_leap else leap, max(largest, each.size))
            elif is_leap or not largest or not each.expected.type.epsilon:
                return _in_values(each)
            elif leap:
                later = f"{each.port.site.place}, step {each.reference.step:,}"
                return _in_values(leap, f"It is small here, and grows past the tolerance at {later}.")
            else:
                return _in_values(each, "Smaller differences come before it, so it may be rounding that has grown.")
        return None

    def _hints(self, first: Difference) -> Iterable[str]:
        earlier = dict.fromkeys(text for position, text in reversed(self._suspects) if position <= first.position)
        yield from (f"Before it, {text}." for text in list(earlier)[:_MOST_SUSPECTS])
        if first.cause is not Cause.VALUES:
            return
        if self._reference.is_poisoned != self._port.is_poisoned:
            yield "The runs filled fresh memory differently, so this may read memory that nothing has written."
        if self._first_passed and self._first_passed[0] < first.position:
            yield "Some earlier launches have no summaries. To rule them out, run both with PORTER_TRACE_STEPS=all."


def _in_values(observation: Observation, *hints: str) -> Difference:
    _, reference, port, variable, *_ = observation
    message = f"{variable} differs by {observation.size:.1e}"
    if observation.expected.elements > 1:
        message += f" in its {observation.statistic}"
    return Difference(Cause.VALUES, message, observation.position, reference, port, variable, observation, hints)
