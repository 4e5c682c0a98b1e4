"""Which builds see a place in a file, and how new lines are kept to those builds."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from porter.frontends.c.conditions import UNDEFINED, evaluate
from porter.frontends.fortran import cuda
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Kind, Line

from .._census import Census, tests_around

IS_CUDA = "defined(_CUDA)"
_DEFINED = re.compile(r"(!?)defined\((\w+)\)")


class Builds:
    def __init__(self, unit: FortranUnit, census: Census) -> None:
        self._unit, self._census = unit, census

    @cached_property
    def hides_by_macro(self) -> bool:
        """Whether code for the GPU build alone stands in `#ifdef _CUDA`. If not, it stands behind `!$`."""
        return self._unit.is_preprocessed and self._census.has_host_threads

    def is_behind_sentinel(self, offset: int) -> bool:
        return self._unit.line_at(offset).start in self._unit.derived(_conditional_lines)

    def tests_at(self, offset: int) -> list[str]:
        tests = self._unit.derived(tests_around, offset)
        return [*tests, IS_CUDA] if self.is_behind_sentinel(offset) and self.hides_by_macro else tests

    def lacking(self, offset: int, tests: Sequence[str]) -> list[str]:
        """Those of some tests that need not hold at an offset."""
        here = self.tests_at(offset) if tests else []
        return [test for test in dict.fromkeys(tests) if test not in here]

    def excludes(self, offset: int, tests: Collection[str]) -> bool:
        """Whether no build that passes these tests sees an offset."""
        matches = filter(None, map(_DEFINED.fullmatch, tests))
        known = {match[2]: UNDEFINED if match[1] else 1 for match in matches}
        return any(evaluate(test, known.get) is False for test in self.tests_at(offset))

    def is_for_gpu(self, offset: int) -> bool:
        return not self.excludes(offset, self._census.switch)

    def spelled(self, test: str) -> str:
        """A test as the port has it."""
        test = re.sub(r"\b_OPENACC\b", lambda _: self._census.openacc_macro, test)
        return test if self._census.has_host_threads else re.sub(r"\b_CUDA\b", "_OPENMP", test)

    def guarded(self, lines: Sequence[Line], test: str) -> list[Line]:
        if not test or not lines:
            return list(lines)
        test = self.spelled(test)
        plain = _DEFINED.fullmatch(test)
        opening = f"#if{'n' if plain[1] else ''}def {plain[2]}" if plain else f"#if {test}"
        return [Line(Kind.PREPROCESSOR, opening), *lines, Line(Kind.PREPROCESSOR, "#endif")]


def all_of(tests: Sequence[str]) -> str:
    tests = [test for test in dict.fromkeys(tests) if test]
    return " && ".join(test if len(tests) == 1 or _DEFINED.fullmatch(test) else f"({test})" for test in tests)


def either(choices: Sequence[Sequence[str]]) -> str:
    """One test for several lists of tests, of which one must hold. Empty if that is always so."""
    texts = list(dict.fromkeys(map(all_of, choices)))
    if not all(texts):
        return ""
    return texts[0] if len(texts) == 1 else " || ".join(f"({text})" for text in texts)


def _conditional_lines(unit: FortranUnit) -> set[int]:
    return {unit.line_at(span.start).start for span in unit.derived(cuda.conditional_sentinels)}
