"""Overloads that differ only in types that AMD does not tell apart."""

import re
from collections.abc import Iterator

from porter.frontends.c.lexer import skip_space
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.project import Project

TRIGGERS = {"CUresult", "cudaError_enum"}

MERGED_OVERLOADS = Rule(
    "CUDA124",
    "merged-overloads",
    Severity.REVIEW,
    why="HIP has one error type for the runtime and the driver, so overloads on the two become one function.",
    before="void check(cudaError_t error) {}\nvoid check(CUresult error) {}",
    after="#ifndef __HIP_PLATFORM_AMD__\nvoid check(CUresult error) {}\n#endif",
    by_hand="Check that the runtime's overload does what the driver's did.",
)

_STATUSES = {*TRIGGERS, "cudaError_t", "cudaError"}
_DEFINITION = r"\b(\w+)\s*\(\s*(?:const\s+)?(CUresult|cudaError_enum|cudaError_t|cudaError)\b([^(){};]*)\)\s*\{"


def _definition_around(unit: CUnit, status: Site) -> re.Match[str] | None:
    """Of a function whose first parameter has this type."""
    start = max(status.start - 100, 0)
    head = re.search(r"\b\w+\s*\(\s*(?:const\s+)?$", unit.code[start : status.start])
    return re.compile(_DEFINITION).match(unit.seen_code, start + head.start()) if head else None


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    by_shape: dict[tuple[str, int], list[re.Match[str]]] = {}
    for match in filter(None, (_definition_around(unit, site) for site in unit.uses(_STATUSES))):
        by_shape.setdefault((match[1], match[3].count(",")), []).append(match)
    for matches in by_shape.values():
        runtime = next((each for each in matches if each[2] in ("cudaError_t", "cudaError")), None)
        driver = next((each for each in matches if each[2] in TRIGGERS), None)
        if runtime and driver:
            yield _finding(unit, runtime, driver)


def _finding(unit: CUnit, runtime: re.Match[str], driver: re.Match[str]) -> Finding:
    message = f"this {driver[1]} and the one at line {unit.locate(runtime.start())[0]} both take hipError_t on AMD"
    start = unit.line_at(skip_space(unit.code, _statement_start(unit, driver.start()))).start
    closing = unit.brackets.get(driver.end() - 1, driver.end())
    end = unit.line_at(closing).end
    # The runtime's must be there wherever the driver's was, as it is under a test of a header's guard.
    apart = (each for each in unit.nesting.around(runtime.start()) if not each.span.holds(start))
    tests = (unit.code[slice(*each.branches[0].directive.argument)] for each in apart)
    stands_alone = not unit.code[closing + 1 : end].strip() and runtime.end() < start
    if stands_alone and all(re.search(r"_[Hh]_*\b", test) for test in tests):
        hidden = f"#ifndef __HIP_PLATFORM_AMD__\n{unit.text[start:end].rstrip()}\n#endif\n"
        edits = [Edit(start, end, hidden)]
        return MERGED_OVERLOADS.at(unit, driver.start(), f"{message}, where that one now serves both", edits)
    keep = [Edit.keep(Site(*each.span(2), each[2])) for each in (runtime, driver)]
    return MERGED_OVERLOADS.at(unit, driver.start(), f"{message}: keep one", keep, severity=Severity.MANUAL)


def _statement_start(unit: CUnit, offset: int) -> int:
    earlier = [each.line.end for each in unit.directives if each.line.end <= offset]
    return max([scopes_of(unit).statement_start(offset), *earlier[-1:]])
