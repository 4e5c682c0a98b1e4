"""More shared memory than a block of the target has."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Node
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project
from porter.vendors.types import constants_in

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
    syntax, constants = syntax_of(unit), constants_in(unit, project)
    for call in unit.calls(_SETTERS):
        if len(call.arguments) == 3 and unit.code[slice(*call.arguments[1])] in _OPT_INS:
            amount = syntax.expression_over(call.arguments[2])
            size = constants.value(amount)
            if size is not None or (call.name.name[0] == "c" and "sharedMemPerBlock" not in amount.text):
                yield call.name.start, size
    for launch in unit.launches:
        if len(launch.configuration) > 2 and (size := constants.value(syntax.expression_over(launch.configuration[2]))):
            yield launch.opening.start, size

    totals: dict[Node | None, int] = {}
    for site in unit.uses({"__shared__"}):
        for array in syntax.statement_at(site.start).declared:
            if size := constants.size(array):
                function = syntax.function_at(site.start) or array
                totals[function] = totals.get(function, 0) + size
                yield site.start, totals[function]
