"""Floating-point atomics use the hardware's instruction where their memory is known to allow it."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

from ._allocators import HOST_VISIBLE

MARK = "porter_on_device"
TRIGGERS = {"atomicAdd", *HOST_VISIBLE}
_NEED = "meanings/device_memory"
_FAST_ON_ALL_MEMORY = ("gfx94", "gfx95")

FLOAT_ATOMICS = Rule(
    "MEAN109",
    "float-atomics",
    Severity.NOTE,
    why="On gfx90a a floating-point atomicAdd is a compare-and-swap loop, since the hardware's own instruction "
    "does nothing on managed or pinned host memory. porter cannot rule such memory out here.",
    before="__global__ void total(double *sum) { atomicAdd(sum, 1.0); }",
    by_hand="If this sum lies in memory from hipMalloc, call unsafeAtomicAdd. If all do, compile with "
    "-munsafe-fp-atomics.",
)
HARDWARE_ATOMIC = Rule(
    "MEAN608",
    "hardware-atomic",
    Severity.AUTOMATIC,
    why="On gfx90a a floating-point atomicAdd is a compare-and-swap loop, unless the memory is known to be the GPU's "
    "own. porter has followed this pointer to its allocations. NVIDIA builds do not change.",
    before="__device__ float sum;\n__global__ void total(float x) { atomicAdd(&sum, x); }",
    after="__global__ void total(float x) { atomicAdd(porter_on_device(&sum), x); }",
)
OUTDATED_MARK = Rule(
    "MEAN609",
    "outdated-hardware-atomic",
    Severity.AUTOMATIC,
    why="The hardware's floating-point atomic does nothing on managed or pinned host memory, so sums would be lost.",
    before="__managed__ float sum;\n__global__ void total(float x) { atomicAdd(porter_on_device(&sum), x); }",
    after="__global__ void total(float x) { atomicAdd(&sum, x); }",
    by_hand="Run `porter apply` on the whole tree, or remove porter_on_device where it is given this memory.",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if MARK in unit.words or ("atomicAdd" in unit.words and _wants_marks(unit, project)):
        yield from _atomics(unit, project)
    if unit.uses(HOST_VISIBLE) and project.support.provides(_NEED, unit):
        yield from _allocations(unit, project)


def _wants_marks(unit: CUnit, project: Project) -> bool:
    is_slow = not project.site.architecture.startswith(_FAST_ON_ALL_MEMORY)
    return is_slow and project.lists_every_file and uses_cuda(unit, project)


def _atomics(unit: CUnit, project: Project) -> Iterator[Finding]:
    from ._atomic_sums import sums_in

    noted = set()
    for start, address, mark, memory in sums_in(unit, project):
        doubt = memory.doubts[0] if memory.doubts else None
        if mark and doubt and (doubt.is_certain or project.is_whole):
            edits = [Edit(mark.start, address.start, ""), Edit(address.end, mark.end, "")]
            yield OUTDATED_MARK.at(unit, start, f"{MARK} goes, since {doubt}", edits, subject="atomicAdd")
        elif mark:
            yield HARDWARE_ATOMIC.at(unit, start, f"{MARK} comes from porter_hip.h", needs=[_NEED], subject="atomicAdd")
        elif not _wants_marks(unit, project) or (not doubt and not memory.is_global):
            continue
        elif not doubt:
            message = "this sum lies in the GPU's own memory, so it takes one instruction in place of a loop"
            edits = Edit.around_argument(address, f"{MARK}(")
            yield HARDWARE_ATOMIC.at(unit, start, message, edits, needs=[_NEED], subject="atomicAdd")
        elif doubt not in noted:
            noted.add(doubt)
            advice = "" if doubt.is_certain else "; on memory from hipMalloc, unsafeAtomicAdd is much faster"
            yield FLOAT_ATOMICS.at(unit, start, f"atomicAdd stays a loop, since {doubt}{advice}", subject="atomicAdd")


def _allocations(unit: CUnit, project: Project) -> Iterator[Finding]:
    """Reported at the allocation too, which is the line that a commit adds."""
    from ._atomic_sums import marks_outdated_by

    outdated = project.shared(marks_outdated_by).get(unit.path, {})
    for offset, paths in outdated.items():
        message = f"sums in this memory would be lost on AMD: {MARK} must go from {', '.join(sorted(paths))}"
        severity = None if paths <= project.asked.keys() else Severity.MANUAL
        yield OUTDATED_MARK.at(unit, offset, message, severity=severity, subject="atomicAdd")
    for site in () if outdated or project.lists_every_file else unit.uses(HOST_VISIBLE):
        message = f"if a sum that is marked {MARK} lies in this memory, AMD loses it: `porter scan` tells"
        yield OUTDATED_MARK.at(unit, site.start, message, severity=Severity.REVIEW, subject="atomicAdd")
