"""The second argument of `__launch_bounds__`."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

TRIGGERS = {"__launch_bounds__"}

LAUNCH_BOUNDS = Rule(
    "MEAN101",
    "launch-bounds",
    Severity.AUTOMATIC,
    why="CUDA's second bound is a number of blocks and HIP's a number of wavefronts, so the same number sets "
    "another limit on registers. porter converts it.",
    before="__global__ void __launch_bounds__(512, 2) step() {}",
    after="__global__ void PORTER_LAUNCH_BOUNDS(512, 2) step() {}",
    by_hand="A third bound is for thread-block clusters, which AMD GPUs lack: remove it.",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in unit.calls(TRIGGERS):
        site = call.name
        if len(call.arguments) == 3:
            message = "the third launch bound is for thread-block clusters, which AMD GPUs lack: remove it"
            yield LAUNCH_BOUNDS.at(unit, site.start, message, severity=Severity.MANUAL, subject=site.name)
        elif len(call.arguments) == 2 and uses_cuda(unit, project):
            edit = Edit(site.start, site.end, "PORTER_LAUNCH_BOUNDS")
            message = "the second launch bound is converted from blocks to wavefronts"
            yield LAUNCH_BOUNDS.at(
                unit, site.start, message, [edit], needs=["meanings/launch_bounds"], subject=site.name
            )
