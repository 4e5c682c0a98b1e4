"""Floating-point atomics, which are slow on MI200 without a flag."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

TRIGGERS = {"atomicAdd"}

FLOAT_ATOMICS = Rule(
    "MEAN109",
    "float-atomics",
    Severity.NOTE,
    why="On gfx90a a floating-point atomicAdd is a compare-and-swap loop, since the hardware's own instruction "
    "does nothing on fine-grained memory, such as managed or pinned host memory.",
    before="__global__ void total(double *sum) { atomicAdd(sum, 1.0); }",
    by_hand="If every such sum lies in memory from hipMalloc, compile with -munsafe-fp-atomics.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in unit.calls(TRIGGERS) if project.site.architecture == "gfx90a" else ():
        target = re.search(r"\w+", unit.code[slice(*call.arguments[0])]) if call.arguments else None
        if target and variables_of(unit, "float", "double").get(target[0]):
            if uses_cuda(unit, project):
                message = "-munsafe-fp-atomics makes floating-point atomicAdd much faster, on memory from hipMalloc"
                yield FLOAT_ATOMICS.at(unit, call.name.start, message, subject="atomicAdd")
            return
