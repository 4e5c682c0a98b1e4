"""Chooses the branches that AMD takes where code tests NVIDIA's architecture, compiler or toolkit.

AMD poses as one NVIDIA generation, so that related tests agree. It poses as another than the default where that
avoids what AMD lacks: in one function if that stands alone, and else in the file. No choice takes away a kernel's work.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Span, words_in
from porter.vendors import macros as vendor_macros
from porter.vendors.branch_contents import (
    count_within,
    errors,
    functions_in,
    has_effects,
    missing_features,
    names_declared_in,
    only_brings_in_missing_features,
    polyfills,
)
from porter.vendors.branches import is_within, outermost, two_vendor_conditionals
from porter.vendors.generation_tests import Test, tests_in
from porter.vendors.macros import ARCHITECTURE, Generation
from porter.vendors.switches import known_about

_DEFAULT = Generation()
_NEWEST_TOOLKIT = 12999  # CUDA 13 changed signatures that HIP keeps
_MOST_CANDIDATES = 12


class Choice(NamedTuple):
    test: Test
    generation: Generation | None  # None: the test stays as it is
    is_essential: bool = False  # as written, AMD would skip the work or not compile
    skips_newer_work: bool = False  # in a kernel, and with nothing in its place

    @property
    def unseen(self) -> list[Span]:
        return self.test.unseen(self.generation)


class _Cost(NamedTuple):
    """In falling order of harm."""

    broken: int
    lacking: int
    skips: bool


class _Group:
    """Tests that must agree."""

    def __init__(self, unit: CUnit, tests: list[Test]) -> None:
        self.unit = unit
        self.tests = tests
        self._spans = outermost(test.conditional.span for test in tests)
        self._work: dict[Generation | None, set[Span]] = {}

    def loses_work(self, generation: Generation | None) -> int:
        raise NotImplementedError

    def skips(self, generation: Generation) -> bool:
        return False

    def best(self, start: Generation) -> Generation:
        chosen = start
        for field, numbers in self.thresholds.items():
            nearest = sorted(numbers, key=lambda number: (abs(number - getattr(start, field)), number))
            candidates = (chosen._replace(**{field: number}) for number in nearest[:_MOST_CANDIDATES])
            chosen = min([chosen, *candidates], key=self.cost) if any(self.cost(chosen)) else chosen
        return chosen

    @cached_property
    def thresholds(self) -> dict[str, set[int]]:
        """The numbers that the tests compare with, and those just below and above."""
        found = {"toolkit": {_DEFAULT.toolkit}, "architecture": {_DEFAULT.architecture}}
        constants = known_about(self.unit).switches.constants
        for test in self.tests:
            named = [constants[name] for name in vendor_macros.names_in(test.text) if name in constants]
            for number in [*named, *map(int, re.findall(r"\b\d{1,6}\b", test.text))]:
                if ARCHITECTURE in test.names and 100 <= number < 2000:
                    found["architecture"] |= {number - 10, number, number + 10}
                elif 2000 <= (toolkit := number * 1000 if 8 < number < 20 else number) < 20000:
                    found["toolkit"] |= {toolkit - 10, toolkit, toolkit + 10}
        return found

    def cost(self, generation: Generation) -> _Cost:
        lacking = self._count_seen(self.unit.derived(missing_features), generation)
        return _Cost(self.broken(generation), lacking, self.skips(generation))

    def broken(self, generation: Generation | None) -> int:
        defined = self.unit.derived(polyfills)
        uncovered = max(self._count_seen(defined, generation) - self._count_seen(defined, _DEFAULT), 0)
        return self._count_seen(self.unit.derived(errors), generation) + uncovered + self.loses_work(generation)

    def unseen(self, generation: Generation | None) -> list[Span]:
        return outermost(body for test in self.tests for body in test.unseen(generation))

    def work(self, generation: Generation | None) -> set[Span]:
        """The bodies that do something, of those that the GPU takes."""
        if generation not in self._work:
            unrun = outermost(body for test in self.tests for body in test.unrun(generation))
            working = {body for test in self.tests for body in test.working}
            self._work[generation] = {body for body in working if not is_within(body.start, unrun)}
        return self._work[generation]

    def _count_seen(self, offsets: list[int], generation: Generation | None) -> int:
        return count_within(offsets, self._spans) - count_within(offsets, self.unseen(generation)) if offsets else 0


class _Function(_Group):
    def __init__(self, unit: CUnit, body: Span, tests: list[Test]) -> None:
        super().__init__(unit, tests)
        self.body = body
        # Host code does without what an older toolkit lacks. Kernels tend to be left unfinished for older GPUs.
        self.is_on_gpu = any(test.device_function or ARCHITECTURE in test.names for test in tests)

    def loses_work(self, generation: Generation | None) -> int:
        """Whether it does less than by default with nothing in its place, or is left all but empty."""
        if not self.is_on_gpu or self.work(generation) < self.work(_DEFAULT):
            return self.is_on_gpu
        return not self.work(generation) and self._is_all_under_tests

    @cached_property
    def _is_all_under_tests(self) -> bool:
        working = outermost(body for test in self.tests for body in test.working)
        cuts = [self.body.start, *chain(*self._spans), self.body.end]
        rest = " ".join(scopes_of(self.unit).code[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
        return bool(working) and (not has_effects(rest) or 2 * sum(map(self._size, working)) > self._size(self.body))

    def skips(self, generation: Generation) -> bool:
        """Whether a newer generation does all that this one does, and more."""
        return any(
            self.work(generation._replace(**{field: number})) > self.work(generation)
            for field, numbers in self.thresholds.items()
            for number in _newer(numbers, getattr(generation, field))
        )

    def stands_alone(self, varying_names: set[str]) -> bool:
        """Whether it may pose as another generation than its file."""
        # Two toolkits' ways of doing a thing come in pairs of functions, such as one to create and one to destroy.
        chooses_an_api = any(ARCHITECTURE not in test.names and len(test.working) > 1 for test in self.tests)
        return not chooses_an_api and varying_names.isdisjoint(words_in(self.unit.code[slice(*self.body)]))

    def _size(self, span: Span) -> int:
        return len("".join(scopes_of(self.unit).code[slice(*span)].split()))


def _newer(numbers: set[int], than: int) -> list[int]:
    """All that real code tests. Of an endless chain, only the nearest and the newest."""
    newer = sorted(number for number in numbers if than < number <= _NEWEST_TOOLKIT)
    return newer if len(newer) <= 4 * _MOST_CANDIDATES else [*newer[:_MOST_CANDIDATES], *newer[-_MOST_CANDIDATES:]]


class _File(_Group):
    """The tests outside all functions, and those of the functions that depend on them."""

    def __init__(self, unit: CUnit, outside: list[Test], functions: list[_Function]) -> None:
        self._bodies = {branch.body for test in outside for branch in test.conditional.branches}
        varying_names = {name for body in self._bodies for name in names_declared_in(unit, body)}
        self.functions = [function for function in functions if not function.stands_alone(varying_names)]
        super().__init__(unit, [*outside, *(test for function in self.functions for test in function.tests)])

    def loses_work(self, generation: Generation | None) -> int:
        return sum(each.loses_work(generation) for each in self.functions) + len(self._lost_functions(generation))

    def _lost_functions(self, generation: Generation | None) -> set[str]:
        """Those with no definition left, unless the file calls them, and only in branches that go too."""

        def defined(generation: Generation | None) -> set[str]:
            bodies = self.work(generation) & self._bodies
            return {name for body in bodies for name in self.unit.derived(functions_in, body)}

        lost = defined(_DEFAULT) - defined(generation)
        unseen = self.unseen(generation)
        mentions: dict[str, list[int]] = {name: [] for name in lost}
        for site in self.unit.sites(lost):
            mentions[site.name].append(site.start)
        return {
            name
            for name, offsets in mentions.items()
            if len(offsets) < 2 or not all(is_within(offset, unseen) for offset in offsets)
        }


def choices(unit: CUnit) -> list[Choice]:
    """What becomes of each conditional that names NVIDIA's macros and does not yet tell the vendors apart."""
    tests = tests_in(unit)
    plain = [Choice(test, None if test.is_settled else _DEFAULT) for test in tests if not _is_open(test)]
    return [*plain, *(choice for each in _generations(unit, tests) for choice in _choices_for(*each))]


def _is_open(test: Test) -> bool:
    return test.compares_values and not test.is_settled


def _generations(unit: CUnit, tests: list[Test]) -> Iterator[tuple[_Group, list[Test], Generation]]:
    by_function: dict[Span | None, list[Test]] = {}
    for test in filter(_is_open, tests):
        by_function.setdefault(test.function_body, []).append(test)
    if not by_function:
        return
    outside = []
    for test in by_function.pop(None, []):
        if all(only_brings_in_missing_features(unit, branch.body) for branch in test.conditional.branches):
            alone = _File(unit, [test], [])
            yield alone, [test], alone.best(_DEFAULT)
        else:
            outside.append(test)
    functions = [_Function(unit, body, each) for body, each in by_function.items() if body]
    file = _File(unit, outside, functions)
    # Settled tests no longer show why a generation was chosen, so those left beside them keep the default.
    settled = {test.function_body for test in tests if test.is_settled}
    in_file = _DEFAULT if settled else file.best(_DEFAULT)
    yield file, outside, in_file
    dependent = set(file.functions)
    for function in functions:
        start = in_file if function in dependent else _DEFAULT
        is_bound = function in dependent and not function.broken(start) and not function.skips(start)
        yield function, function.tests, start if is_bound or function.body in settled else function.best(start)


def _choices_for(group: _Group, tests: list[Test], generation: Generation) -> list[Choice]:
    is_essential = all(test.is_decided(generation) for test in tests) and group.broken(None) > group.broken(generation)
    if group.unit.derived(two_vendor_conditionals) and not is_essential:
        return [Choice(test, None) for test in tests]  # an AMD build exists, and may rely on them as they are
    skips = isinstance(group, _Function) and group.is_on_gpu and group.skips(generation)
    return [
        Choice(test, generation, is_essential, skips and not test.working & group.work(generation)) for test in tests
    ]
