"""The project's own atomics for types that CUDA lacks and HIP has."""

from collections.abc import Iterator

from porter.frontends.c.declarations import could_be_declared
from porter.frontends.c.syntax.nodes import Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

from ._preferred import PREFERRED, preferred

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
    for site in unit.uses(TRIGGERS):
        function = syntax_of(unit).declared_at(site.start) if could_be_declared(unit, site) else None
        if not function or not function.parameters or not function.parameters[0].type.pointers:
            continue
        is_free = not function.qualifiers and (not function.owner or function.owner.kind is Entity.NAMESPACE)
        if is_free and function.template is None and uses_cuda(unit, project):
            message = f"this {site.name} is kept in use beside HIP's own"
            yield OWN_ATOMIC.at(unit, site.start, message, preferred(function), needs=[PREFERRED], subject=site.name)
