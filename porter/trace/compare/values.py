"""Judges pairs of summaries, in the order of the run."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

from porter.trace.compare.measures import DIGEST, Scale, Scales, differences, tolerance
from porter.trace.compare.results import Observation
from porter.trace.records import Event, Summary
from porter.trace.sites import Kind, Role, Variable

Noise = dict[tuple[str, int, str], dict[str, float]]  # by the reference's path, line and variable: each statistic's

_NOISE_MARGIN = 10
_ORDER_FREE = ("sum", "sum of magnitudes", "norm", "minimum", "maximum")
_CANCELLATION = 4  # roundings of the largest term that a sum may be off by, however small the sum


class Options(NamedTuple):
    tolerance: float | None = None
    ignored: tuple[str, ...] = ()  # patterns for variables

    def ignores(self, name: str) -> bool:
        return any(name == each or fnmatchcase(name, each) for each in self.ignored)


class Side(NamedTuple):
    """A variable after an event of one run."""

    event: Event
    variable: Variable
    summary: Summary


def sides_of(event: Event) -> list[Side]:
    return [Side(event, variable, summary) for variable, summary in event.data or ()]


def are_alike(ours: list[Side], theirs: list[Side]) -> bool:
    """Whether they have the same types and sizes, in order."""
    return [each.summary[:2] for each in ours] == [each.summary[:2] for each in theirs]


class _Unset(NamedTuple):
    """Memory that the program has not written, and that held different bytes in the two runs."""

    is_in_port: bool
    start: int
    end: int
    zero_side: bool | None  # whether it is the port or the reference in which it was all zero; None if neither


class Judge:
    def __init__(self, scales: Scales, options: Options, noise: Noise, note: Callable[[str], None]) -> None:
        self.observations: list[Observation] = []
        self.learnt: Noise = {}
        self.position = 0
        self._scales = scales
        self._options = options
        self._noise = noise
        self._note = note
        self._inherited = 0.0
        self._unset: list[_Unset] = []
        self._inputs: set[tuple[Summary, Summary]] = set()  # that differed as they went to the device

    def compare(self, ours: Side, theirs: Side) -> None:
        observation = self._observe(ours, theirs)
        if not observation:
            return
        if not observation.is_beyond_tolerance:
            self._forget_unset(ours, theirs, wholly_inside=True)
            self._inherited = max(self._inherited, observation.size if ours.summary.type.epsilon else 0)
        elif (ours.summary, theirs.summary) in self._inputs and ours.event.site.kind is not Kind.TRANSFER:
            return  # an argument that is only read
        elif self._is_explained_by_unset(ours, theirs):
            place = theirs.event.site.place
            self._note(f"{observation.variable} was not compared at {place}: parts of it may never have been written")
            return
        self.observations.append(observation)

    def differ_as_input(self, ours: Side, theirs: Side) -> bool:
        differ = self._differ(ours, theirs)
        if differ:
            self._inputs.add((ours.summary, theirs.summary))
        return differ

    def _differ(self, ours: Side, theirs: Side) -> bool:
        observation = self._observe(ours, theirs)
        return observation is not None and observation.is_beyond_tolerance

    def note_fresh(self, ours: Side | None, theirs: Side) -> None:
        """A build for the CPU finds the host's values where a device has fresh memory."""
        if ours is None:
            if _is_zero(theirs.summary):
                self._unset.append(_Unset(True, *_extent(theirs.summary), zero_side=True))
            return
        self._forget_unset(ours, theirs, wholly_inside=False)
        if self._differ(ours, theirs):
            zero_side = True if _is_zero(theirs.summary) else False if _is_zero(ours.summary) else None
            self._unset.append(_Unset(False, *_extent(ours.summary), zero_side))

    def _forget_unset(self, ours: Side, theirs: Side, wholly_inside: bool) -> None:
        extents = (_extent(ours.summary), _extent(theirs.summary))

        def is_covered(unset: _Unset) -> bool:
            start, end = extents[unset.is_in_port]
            return (
                start <= unset.start and unset.end <= end if wholly_inside else start < unset.end and unset.start < end
            )

        self._unset = [each for each in self._unset if not is_covered(each)]

    def _is_explained_by_unset(self, ours: Side, theirs: Side) -> bool:
        if ours.summary.elements == 1 and ours.event.site.kind is not Kind.TRANSFER:
            return False
        more_zeros = theirs.summary.zeros - ours.summary.zeros
        for unset in self._unset:
            start, end = _extent((theirs if unset.is_in_port else ours).summary)
            may_show = unset.zero_side is None or (more_zeros > 0 if unset.zero_side else more_zeros < 0)
            if start < unset.end and unset.start < end and may_show:
                return True
        return False

    def _observe(self, ours: Side, theirs: Side) -> Observation | None:
        name, expected, found = ours.variable.name, ours.summary, theirs.summary
        if self._options.ignores(name):
            return None
        if not (expected.type.size and found.type.size):
            if ours.event.site.kind is not Kind.TRANSFER:
                self._note(f"{name} was not compared at {theirs.event.site.place}: its type or extent is not known")
            return None
        if (expected.elements, expected.type.size) != (found.elements, found.type.size):
            sizes = f"{expected.elements:,} {expected.type.name} in the reference, {found.elements:,} {found.type.name}"
            self._note(f"{name} was not compared at {theirs.event.site.place}: it has {sizes} in the port")
            return None
        observation = Observation(self.position, ours.event, theirs.event, name, expected, found)
        allowed = self._tolerance(ours)
        sizes_found = differences(expected, found, self._scale(ours, allowed))
        if not sizes_found:
            return observation._replace(tolerance=allowed)
        key = (ours.event.site.path, ours.event.site.line, name)
        learnt, noise = self.learnt.setdefault(key, {}), self._noise.get(key, {})
        learnt |= {statistic: max(size, learnt.get(statistic, 0)) for statistic, size in sizes_found.items()}
        # One sample of noise in a statistic may be small by chance, so its neighbours count too.
        shared = max((size for statistic, size in noise.items() if statistic in _ORDER_FREE), default=0)
        limits = {each: max(allowed, _NOISE_MARGIN * max(shared, noise.get(each, 0))) for each in sizes_found}
        if DIGEST in noise:
            limits[DIGEST] = float("inf")
        worst = max(sizes_found, key=lambda each: (sizes_found[each] > limits[each], each != DIGEST, sizes_found[each]))
        return observation._replace(size=sizes_found[worst], tolerance=limits[worst], statistic=worst)

    def _tolerance(self, ours: Side) -> float:
        if self._options.tolerance is not None:
            return self._options.tolerance
        if not ours.summary.type.epsilon:
            return 0
        is_reduced = ours.event.site.kind is Kind.LIBRARY and ours.summary.elements == 1
        is_sum = is_reduced or ours.variable.role is Role.SUMS
        largest = self._scales.most_elements if is_sum else max(each.elements for _, each in ours.event.data or ())
        return tolerance(ours.summary, ours.variable.role, largest // max(ours.summary.elements, 1), self._inherited)

    def _scale(self, ours: Side, allowed: float) -> Scale:
        """Terms may cancel, and leave a sum that is nothing but their rounding."""
        scale = self._scales.of(ours.event.site, ours.variable, ours.summary)
        if ours.variable.role is not Role.SUMS or not allowed:
            return scale
        floor = _CANCELLATION * ours.summary.type.epsilon * self._scales.largest_sum / allowed
        return scale.widened(Scale(floor, floor, floor))


def _extent(summary: Summary) -> tuple[int, int]:
    return summary.address, summary.address + summary.elements * summary.type.size


def _is_zero(summary: Summary) -> bool:
    return summary.zeros == summary.elements
