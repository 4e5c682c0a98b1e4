"""Gives profiled code one header that serves ROCTX and NVTX."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.headers import vendor_includes
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

HEADER = Rule(
    "NVTX101",
    "profiler-ranges",
    Severity.AUTOMATIC,
    why="ROCTX exists for AMD only. The support file includes it there, and maps its names back to NVTX on NVIDIA.",
    before='#include <nvtx3/nvToolsExt.h>\nvoid step() { nvtxRangePushA("step"); nvtxRangePop(); }',
    after='#include "porter_roctx.h"\nvoid step() { roctxRangePushA("step"); roctxRangePop(); }',
)
ATTRIBUTES = Rule(
    "NVTX102",
    "profiler-attributes",
    Severity.AUTOMATIC,
    why="ROCTX has no colours, domains or named resources. The support file defines these NVTX names for AMD, "
    "and passes on each range's message.",
    before="void begin(nvtxEventAttributes_t *event) { nvtxRangePushEx(event); }",
    after='#include "porter_roctx.h"',
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for include, row in vendor_includes(unit, project):
        if row.pack == "nvtx" and row.target:
            edits = [Edit(*include.directive.line, "")]
            message = f"{include.header} -> the support file, which includes {row.target} on AMD"
            yield HEADER.at(unit, include.span.start, message, edits, needs=["nvtx/ranges"], library="nvtx")
    for site in vendor_uses(unit, project, project.packs.by_name["nvtx"].manifest["handles"])[:1]:
        message = f"{site.name} and its kin come from the support file on AMD"
        yield ATTRIBUTES.at(unit, site.start, message, needs=["nvtx/attributes"], subject=site.name, library="nvtx")
