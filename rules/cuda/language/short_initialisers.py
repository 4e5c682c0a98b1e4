"""Lists in braces that leave out some of a vector's members."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Span
from porter.vendors.definitions import COMPLEX_TYPE, VECTOR_TYPE, underlying_types
from porter.vendors.names import is_own, sees_library, uses_cuda
from porter.vendors.project import Project

SHORT_INITIALISER = Rule(
    "NVCC111",
    "short-initialiser",
    Severity.AUTOMATIC,
    why="CUDA's vectors are plain structures, so the members that a list leaves out are zero. HIP's have constructors: "
    "`float4 v = {0}` does not compile, and `float4 v{1}` sets every member.",
    before="__device__ float4 along_x{1};",
    after="__device__ float4 along_x{1, 0, 0, 0};",
    changes_meaning=True,
)

_INITIALISER = r"\s*(?:(?P<variable>\w+)\s*(?P<bounds>(?:\[[^\]]*\]\s*)*)=?\s*)?(?=\{)"
_DEFINES_A_NAME = ("struct", "class", "enum", "namespace")
_NUMBER = r"[-+]?\.?\d[\w.]*(?:[-+]\d+\w?)?"
_ZERO = r"[\s{]*0(?:\.0*)?[fFuUlL]*[\s}]*"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if unit.suffix == ".c":  # where HIP's vectors are plain too
        return
    for name, opening, declared in _lists(unit, project):
        closing = unit.brackets.get(opening)
        if closing is None or ";" in (listed := unit.code[opening + 1 : closing]):
            continue
        values, _ = lexer.split_arguments(unit.code, opening + 1, closing)
        values = [each for each in values if each.start < each.end]
        is_zeroed_array = bool(declared["bounds"] and re.compile(_ZERO).fullmatch(listed))
        if not values or len(values) > 3 or (declared["bounds"] and not is_zeroed_array):
            continue
        lacking = _members(name, unit, project) - len(values)
        if lacking <= 0 or not unit.derived(_is_cuda, project):
            continue
        message = f"the members of this {name} that are left out are zero"
        if is_zeroed_array:
            yield SHORT_INITIALISER.at(unit, opening, message, [Edit(opening + 1, closing, "")], subject=name)
        elif len(values) > 1 or _is_a_number(unit, values[0]):
            yield SHORT_INITIALISER.at(unit, opening, message, [Edit.insert(values[-1].end, ", 0" * lacking)])


def _lists(unit: CUnit, project: Project) -> Iterator[tuple[str, int, re.Match[str]]]:
    """Each name that may be a vector's, with the opening brace of each list that follows it or its variables."""
    for site in unit.uses(_possible_vectors(unit)):
        declared = re.compile(_INITIALISER).match(unit.code, site.end)
        if not declared or lexer.word_before(unit.code, site.start) in _DEFINES_A_NAME or is_own(unit, project, site):
            continue
        while declared:
            yield site.name, declared.end(), declared
            comma = lexer.skip_space(unit.code, unit.brackets.get(declared.end(), len(unit.code) - 1) + 1)
            has_more = declared["variable"] and unit.code.startswith(",", comma)
            declared = re.compile(_INITIALISER).match(unit.code, comma + 1) if has_more else None


def _possible_vectors(unit: CUnit) -> set[str]:
    return {word for word in unit.words if word.endswith(("2", "3", "4", "Complex")) and word[-2:-1].islower()}


def _members(name: str, unit: CUnit, project: Project) -> int:
    """Zero unless the name means CUDA's vectors alone, all of one length."""
    counts = {
        int(each[-1]) if re.fullmatch(VECTOR_TYPE, each) else 2 * bool(re.fullmatch(COMPLEX_TYPE, each))
        for each in underlying_types(name, unit, project)
    }
    return counts.pop() if len(counts) == 1 else 0


def _is_a_number(unit: CUnit, value: Span) -> bool:
    """One value alone may also be a vector to copy."""
    text = unit.code[slice(*value)]
    if re.compile(_NUMBER).fullmatch(text):
        return True
    numbers = variables_of(unit, "float", "double", "int", "unsigned")
    return numbers.get(text) is False and text not in variables_of(unit, *sorted(_possible_vectors(unit)))


def _is_cuda(unit: CUnit, project: Project) -> bool:
    return uses_cuda(unit, project) and sees_library(project, project.index.compiled_with(unit.path), "cuda")
