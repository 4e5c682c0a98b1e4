"""More shared memory than a block of the target has."""

import math
import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Span
from porter.vendors.definitions import constant_value, size_of
from porter.vendors.project import Project

_OPT_INS = {"cudaFuncAttributeMaxDynamicSharedMemorySize", "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"}
_OPT_INS |= {"hipFuncAttributeMaxDynamicSharedMemorySize"}
_SETTERS = {"cudaFuncSetAttribute", "cuFuncSetAttribute", "hipFuncSetAttribute"}
TRIGGERS = {"__shared__", *_SETTERS}

TOO_MUCH_SHARED = Rule(
    "MEAN103",
    "shared-memory-limit",
    Severity.MANUAL,
    why="Recent NVIDIA GPUs give a block up to 227 KiB of shared memory. The target gives 64 KiB, and a launch "
    "that asks for more fails.",
    before="__global__ void k();\n"
    "void allow() { cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024); }",
    by_hand="Use smaller tiles, or choose their size from `sharedMemPerBlock`.",
)

_ARRAY = re.compile(r"\s+(?:volatile\s+)?([\w\s]+?)\s+\w+\s*((?:\[[^\]]+\]\s*)+);")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    limit = project.site.shared_memory
    room = f"a block of {project.site.architecture} has {limit:,}"
    for offset, size in _requests(unit, project):
        if size is None:
            message = f"this allows more than CUDA's default of 48 KiB of shared memory; check that it fits: {room}"
            yield TOO_MUCH_SHARED.at(unit, offset, message, severity=Severity.REVIEW, subject="shared memory")
        elif size > limit:
            message = f"this asks for {size:,} bytes of shared memory, and {room}"
            yield TOO_MUCH_SHARED.at(unit, offset, message, subject="shared memory")


def _requests(unit: CUnit, project: Project) -> Iterator[tuple[int, int | None]]:
    """Where shared memory is asked for, and how many bytes; None for a large amount that is not known."""

    def value(span: Span) -> int | None:
        return constant_value(unit.code[slice(*span)], unit, project)

    for call in unit.calls(_SETTERS):
        if len(call.arguments) == 3 and unit.code[slice(*call.arguments[1])] in _OPT_INS:
            size = value(call.arguments[2])
            asked_the_device = re.search(r"sharedMemPerBlock", unit.code[slice(*call.arguments[2])])
            if size is not None or (call.name.name[0] == "c" and not asked_the_device):
                yield call.name.start, size
    for launch in unit.launches:
        if len(launch.configuration) > 2 and (size := value(launch.configuration[2])):
            yield launch.opening.start, size

    totals: dict[object, int] = {}
    for site in unit.uses({"__shared__"}):
        if array := _ARRAY.match(unit.code, site.end):
            extents = [constant_value(each, unit, project) or 0 for each in re.findall(r"\[([^\]]+)\]", array[2])]
            if all(extents):
                function = getattr(scopes_of(unit).function_at(site.start), "body", site)
                totals[function] = totals.get(function, 0) + math.prod(extents) * (
                    size_of(array[1], unit, project) or 0
                )
                yield site.start, totals[function]
