"""The project's own atomics for types that CUDA lacks and HIP has."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

TRIGGERS = {f"atomic{each}" for each in ("Add", "Sub", "Min", "Max", "Exch", "CAS", "And", "Or", "Xor")}

OWN_ATOMIC = Rule(
    "NVCC108",
    "own-atomic",
    Severity.AUTOMATIC,
    why="CUDA codes write their own atomicMax for floats, and the like. HIP has these already, so the two clash.",
    before="__device__ float atomicMax(float *address, float value);",
    after="__device__ float atomicMax(float *address, float value) PORTER_PREFERRED;",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in unit.calls(TRIGGERS):
        first = unit.code[slice(*call.arguments[0])] if call.arguments else ""
        if not re.fullmatch(r"[\w\s]+\*[\w\s]*", first) or not re.compile(r"\s*[{;]").match(
            unit.code, call.parentheses.end
        ):
            continue
        scopes = scopes_of(unit)
        head = scopes.code[scopes.statement_start(call.name.start) : call.name.start]
        is_free = all(scopes.kind_of(each)[0] == "namespace" for each in scopes.around(call.name.start))
        if "template" not in head and re.search(r"\w\s+$", head) and is_free and uses_cuda(unit, project):
            edit = Edit.insert(call.parentheses.end, " PORTER_PREFERRED")
            message = f"this {call.name.name} is kept in use beside HIP's own"
            yield OWN_ATOMIC.at(
                unit, call.name.start, message, [edit], needs=["dialect/preferred"], subject=call.name.name
            )
