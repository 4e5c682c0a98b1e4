"""Cooperative groups, on the same 32-lane warps as the intrinsics."""

from collections.abc import Iterator

from porter.frontends.c.syntax.template_arguments import template_arguments_after
from porter.frontends.c.syntax.tree import expression_written_at, syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.project.c_names import names_in
from porter.vendors.origin import hand_written_headers
from porter.vendors.project import Project
from porter.vendors.types import constants_in

from ._awareness import assumes_warps, neighbours

_SECTION_OF_HEADER = {
    "cooperative_groups.h": "warp/groups",
    "cooperative_groups/reduce.h": "warp/collectives",
    "cooperative_groups/scan.h": "warp/collectives",
    "cooperative_groups/memcpy_async.h": "warp/group_copy",
}
_NAMES_BY_SECTION = {
    "warp/tiles": "tiled_partition thread_block_tile this_thread",
    "warp/coalesced": "coalesced_threads coalesced_group binary_partition labeled_partition",
    "warp/wide_tiles": "block_tile_memory",
    "warp/multi_grid": "this_multi_grid multi_grid_group",
    "warp/invoke_one": "invoke_one invoke_one_broadcast",
}
_SECTION_OF_NAME = {name: section for section, names in _NAMES_BY_SECTION.items() for name in names.split()}
_ADVICE = {
    "this_cluster cluster_group": "AMD GPUs have no clusters: use one block, or a cooperative launch and this_grid()",
    "reduce_store_async reduce_update_async": "call reduce, and let one thread store or add the result",
    "inclusive_scan_update exclusive_scan_update": "scan, let the last thread do the atomic update, and shuffle it",
}
_ADVICE_FOR_NAME = {name: advice for names, advice in _ADVICE.items() for name in names.split()}

TRIGGERS = {"cooperative_groups", *_SECTION_OF_NAME, *_ADVICE_FOR_NAME}

GROUPS = Rule(
    "WARP110",
    "cooperative-groups",
    Severity.AUTOMATIC,
    why="HIP's cooperative groups coalesce 64 lanes, and on ROCm 6 lack votes, reduce, the scans and tiles of several "
    "warps. porter's keep CUDA's interface and results; on NVIDIA they are CUDA's own.",
    before="#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;",
    after="namespace cg = porter_cg;",
    changes_meaning=True,
)
MISSING_GROUP_FEATURE = Rule(
    "WARP111",
    "group-feature",
    Severity.MANUAL,
    why="This part of cooperative groups needs hardware or a library that AMD lacks.",
    before="#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_cluster().sync(); }",
    by_hand="Do what the message says.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not _uses_cudas_groups(unit, project):
        return
    for include in unit.includes:
        section = _SECTION_OF_HEADER.get(include.header)
        if section and not unit.is_unseen(include.span.start):
            edits = [Edit(include.directive.line.start, include.directive.line.end, "")]
            message = f"{include.header} -> porter_hip.h"
            yield GROUPS.at(unit, include.span.start, message, edits, needs=[section], subject=include.header)
    for site in unit.uses({"cooperative_groups"}):
        if not unit.code.startswith(("/", ".h"), site.end):  # as in __has_include
            edits = [Edit(site.start, site.end, "porter_cg")]
            message = "cooperative_groups -> porter_cg"
            yield GROUPS.at(unit, site.start, message, edits, needs=["warp/groups"], subject=site.name)
    asked = set()
    for site in _uses(unit, set(_SECTION_OF_NAME)):
        section = "warp/wide_tiles" if _may_span_warps(unit, project, site) else _SECTION_OF_NAME[site.name]
        if section not in asked and not project.support.provides(section):
            asked.add(section)
            yield GROUPS.at(
                unit, site.start, f"{site.name} comes from porter_hip.h", needs=[section], subject=site.name
            )
    for site in _uses(unit, set(_ADVICE_FOR_NAME)):
        if not names_in(unit, project).outside_at(unit, site):
            continue
        message = f"{site.name} has no AMD twin: {_ADVICE_FOR_NAME[site.name]}"
        yield MISSING_GROUP_FEATURE.at(unit, site.start, message, subject=site.name)


def _uses_cudas_groups(unit: CUnit, project: Project) -> bool:
    """Code that includes HIP's own header has chosen HIP's groups."""
    headers = hand_written_headers(project, project.index.compiled_with(unit.path))
    if "hip/hip_cooperative_groups.h" in headers:
        return False
    if not headers.isdisjoint(_SECTION_OF_HEADER) or "porter_cg" in unit.words:
        return True
    if "cooperative_groups" in unit.words:
        return assumes_warps(unit, project)
    return project.support.provides("warp/groups") and any(project.digests(neighbours(unit, project), _is_ported))


def _is_ported(unit: CUnit) -> bool:
    return "porter_cg" in unit.words


def _uses(unit: CUnit, names: set[str]) -> list[Site]:
    return [site for site in unit.uses(names) if site.name != "this_thread" or unit.call_at(site)]  # not std's


def _may_span_warps(unit: CUnit, project: Project, site: Site) -> bool:
    if site.name != "tiled_partition":
        return False
    node = syntax_of(unit).node_at(site.start)
    size = next((expression_written_at(node, each) for each in template_arguments_after(node, site)), None)
    if not size or size.name in ("warpSize", "porter_warp_size"):
        return False
    threads = constants_in(unit, project).value(size)
    return threads is None or threads > 32
