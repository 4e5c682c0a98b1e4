"""Lane helpers that a CUDA code defines for itself, under names that HIP gives to wavefront-wide ones."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project

from ._awareness import assumes_warps

TRIGGERS = {"__lane_id", "__lanemask_lt", "__lanemask_gt", "__lanemask_eq", "__smid"}

OWN_LANE_FUNCTION = Rule(
    "WARP106",
    "own-lane-function",
    Severity.AUTOMATIC,
    why="HIP defines a function of this name, for all 64 lanes. The project's own would collide with it.",
    before="__device__ unsigned __lanemask_lt() { return (1u << threadIdx.x % 32) - 1; }",
    after="__device__ unsigned own_lanemask_lt() { return (1u << threadIdx.x % 32) - 1; }",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        own = project.index.meaning(unit, site, lambda each: each.kind == "function" and not each.block)
        if own and assumes_warps(unit, project):
            name = "own_" + site.name.lstrip("_")
            edits = [Edit(site.start, site.end, name)]
            yield OWN_LANE_FUNCTION.at(unit, site.start, f"{site.name} -> {name}", edits, subject=site.name)
