"""CUDA converts freely between uint3, dim3 and the built-in indices. HIP does not."""

import re
from collections.abc import Iterator

from porter.frontends.c.lexer import character_after
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Span
from porter.vendors.project import Project

THREE_SIZES = Rule(
    "NVCC109",
    "uint3-conversion",
    Severity.AUTOMATIC,
    why="In HIP a uint3 does not convert to a dim3, nor threadIdx and its kin to a uint3. In a launch, clang takes "
    "no list in braces.",
    before="__global__ void k();\nvoid run(uint3 threads) { k<<<1, threads>>>(); }",
    after="void run(uint3 threads) { k<<<1, dim3(threads.x, threads.y, threads.z)>>>(); }",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for span in (span for launch in unit.launches for span in launch.configuration[:2]):
        size = unit.code[slice(*span)]
        if size.startswith("{") and size.endswith("}"):
            edits = [Edit(span.start, span.start + 1, "dim3("), Edit(span.end - 1, span.end, ")")]
            yield THREE_SIZES.at(unit, span.start, "a list in braces becomes a dim3", edits, subject="dim3")
        elif "uint3" in unit.words and variables_of(unit, "uint3").get(size) is False:
            yield _converted(unit, span, "dim3")
    if "uint3" not in unit.words:
        return
    for site in unit.uses(("threadIdx", "blockIdx", "blockDim", "gridDim")):
        if character_after(unit.code, site.end) == ";":
            assigned = re.search(r"(\w+)\s*=\s*$", unit.code[max(site.start - 80, 0) : site.start])
            if assigned and assigned[1] in variables_of(unit, "uint3"):
                yield _converted(unit, Span(site.start, site.end), "make_uint3")


def _converted(unit: CUnit, span: Span, constructor: str) -> Finding:
    name = unit.code[slice(*span)]
    edit = Edit(*span, f"{constructor}({name}.x, {name}.y, {name}.z)")
    return THREE_SIZES.at(unit, span.start, f"{name} is converted by its members", [edit], subject="uint3")
