"""Memory that moves between host and device by itself."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Fact, Finding, Rule, Severity
from porter.ir.source import Source
from porter.vendors.project import Project

from ._lines import first_of_each

MANAGED_MEMORY = Rule(
    "JOB107",
    "managed-memory-paging",
    Severity.NOTE,
    why="On AMD's GPUs pages migrate on demand only with HSA_XNACK=1. Without it managed allocations stay in host "
    "memory, which is slow, and directive code that has no data clauses faults.",
    before="cudaMallocManaged(&field, bytes);",
    by_hand="Export HSA_XNACK=1 in the job. Directive code that was built with -gpu=managed also needs "
    "`omp requires unified_shared_memory`, or data clauses.",
)

_IN_SOURCES = {"cudaMallocManaged", "hipMallocManaged", "cuMemAllocManaged", "__managed__"}
TRIGGERS = {*_IN_SOURCES, "managed", "unified", "CUDA_MANAGED_FORCE_DEVICE_ALLOC"}


def check(unit: Source, project: Project) -> Iterator[Finding | Fact]:
    advice = "export HSA_XNACK=1 in the job"
    if isinstance(unit, CUnit):
        uses = unit.uses(_IN_SOURCES)[:1]
        found = [MANAGED_MEMORY.at(unit, use.start, f"for managed memory to migrate, {advice}") for use in uses]
    else:
        matches = first_of_each(unit, r"(-(?:gpu|ta)=\S*\b(?:managed|unified)|\bCUDA_MANAGED_FORCE_DEVICE_ALLOC)")
        message = f"relies on managed memory: {advice}, and build directives with unified shared memory"
        found = [
            MANAGED_MEMORY.at(unit, match.start(), f"{unit.quote(*match.span())} {message}", severity=Severity.REVIEW)
            for match in matches
        ]
    yield from found
    yield from (Fact("flag", "managed-memory", unit.path, finding.line) for finding in found)
