"""CUB's warp-level classes and functions keep their 32 lanes."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.names import sees_library
from porter.vendors.project import Project
from porter.vendors.styles import spelling

from ._renaming import qualifier_of

# The template arguments that come before the number of lanes: how many are required, and the default of any other.
_CLASSES = {
    "WarpReduce": (1, ""),
    "WarpScan": (1, ""),
    "WarpExchange": (2, ""),
    "WarpMergeSort": (2, ""),
    "WarpLoad": (2, "WARP_LOAD_DIRECT"),
    "WarpStore": (2, "WARP_STORE_DIRECT"),
}
_FUNCTIONS = set("LaneId WarpId LaneMaskLt LaneMaskLe LaneMaskGt LaneMaskGe WARP_ANY WARP_ALL WARP_BALLOT".split())
_WAVEFRONT_WIDE = {"LoadDirectWarpStriped", "StoreDirectWarpStriped", "WarpMask"}
_WAVEFRONT_WIDE_MEMBERS = {"BlockedToWarpStriped", "WarpStripedToBlocked"}

TRIGGERS = {"CUB_PTX_WARP_THREADS", *_CLASSES, *_FUNCTIONS, *_WAVEFRONT_WIDE, *_WAVEFRONT_WIDE_MEMBERS}

CUB_WARP = Rule(
    "WARP120",
    "cub-warp-size",
    Severity.AUTOMATIC,
    why="hipCUB's warp-level classes take 64 lanes unless told otherwise, and its lane functions see all 64.",
    before="#include <cub/cub.cuh>\nusing Reduce = cub::WarpReduce<float>;",
    after="using Reduce = hipcub::WarpReduce<float, 32>;",
    changes_meaning=True,
)
CUB_LAYOUT = Rule(
    "WARP121",
    "cub-warp-layout",
    Severity.MANUAL,
    why="hipCUB lays out warp-striped data and masks by 64 lanes, and has no parameter to change that.",
    before="#include <cub/cub.cuh>\n"
    "__device__ void load(int *in, int (&items)[4]) { cub::LoadDirectWarpStriped(threadIdx.x, in, items); }",
    by_hand="Check whether the code depends on which thread holds which item. If so, use WarpLoad or WarpExchange.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses({"CUB_PTX_WARP_THREADS"}):
        edits = [Edit(site.start, site.end, "porter_warp_size")]
        yield CUB_WARP.at(unit, site.start, f"{site.name} is 32", edits, needs=["warp/size"], subject=site.name)
    for site in unit.uses({*_CLASSES, *_FUNCTIONS}):
        if not _is_cubs(unit, site):
            continue
        if site.name in _FUNCTIONS:
            edits = [Edit(site.start, site.end, f"porter_{site.name}")]
            message = f"{site.name} counts the lanes of one warp"
            yield CUB_WARP.at(unit, site.start, message, edits, needs=["warp/cub_lanes"], subject=f"cub::{site.name}")
        elif edit := _lanes_argument(unit, project, site):
            yield CUB_WARP.at(unit, site.start, f"{site.name} keeps 32 lanes", [edit], subject=f"cub::{site.name}")
    wide = unit.sites(_WAVEFRONT_WIDE | _WAVEFRONT_WIDE_MEMBERS, unit.seen_code)
    if wide and sees_library(project, project.index.compiled_with(unit.path), "cub"):
        for site in wide:
            message = f"{site.name} works with 64 lanes in hipCUB, so threads hold other items or bits than in CUB"
            yield CUB_LAYOUT.at(unit, site.start, message, subject=f"cub::{site.name}")


def _is_cubs(unit: CUnit, site: Site) -> bool:
    if qualifier := qualifier_of(unit, site):
        return qualifier[1] == "cub"
    alias = re.compile(r"\s*=").match(unit.code, site.end)
    is_imported = re.search(rf"\busing\s+(?:namespace\s+cub|cub::{site.name})\s*;", unit.code)
    is_own = re.search(rf"\b(?:struct|class|void|int|unsigned)\s+{site.name}\b", unit.code)
    return bool(is_imported) and not alias and not is_own


def _lanes_argument(unit: CUnit, project: Project, site: Site) -> Edit | None:
    """The edit that names the number of lanes, if the template arguments leave it to the default."""
    opening = re.compile(r"\s*<").match(unit.code, site.end)
    depth, parentheses, count = 1, 0, 1
    for mark in re.compile(r"->|<<|[<>(),;]").finditer(unit.code, opening.end()) if opening else ():
        parentheses += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] == ";":
            break
        if not parentheses:
            depth += {"<": 1, ">": -1}.get(mark[0], 0)
            count += mark[0] == "," and depth == 1
        if depth == 0:
            required, default = _CLASSES[site.name]
            if count == required and default:
                namespace = spelling(project, "cub", "hipcub").text
                return Edit.insert(mark.start(), f", {namespace}::{default}, 32")
            return Edit.insert(mark.start(), ", 32") if count == required + bool(default) else None
    return None
