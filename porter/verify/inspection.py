"""Compiles the HIP units once more, optimised and for the GPU alone, and says what deserves a look."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from porter.output.text import counted
from porter.vendors.project import Project
from porter.verify import hazards, kernels
from porter.verify.compilers import Kind
from porter.verify.hazards import Hazard
from porter.verify.kernels import Kernel
from porter.verify.running import Result, Runner, Status
from porter.verify.units import Unit

_SHOWN = 5
_LARGEST_BLOCK = 1024
_LARGEST_BLOCK_WITH_ALL_REGISTERS = 256
_FLAGS = ("-O3", "--cuda-device-only", "-S", "-fno-caret-diagnostics", *kernels.FLAGS, *hazards.FLAGS)


class Inspection(NamedTuple):
    kernels: list[Kernel]  # the worst first
    hazards: list[Hazard]
    failed: list[str]  # the units that compile only without optimisation


def inspect(
    project: Project, runner: Runner, results: list[Result], jobs: int, progress: Callable[[int, int], None]
) -> Inspection:
    def read(unit: Unit) -> Inspection:
        result, assembly = runner.recompile(unit, _FLAGS)
        if result.status is not Status.COMPILED:
            return Inspection([], [], [unit.path])
        return Inspection([*kernels.kernels_in(result.output, assembly)], [*hazards.hazards_in(result.output)], [])

    units = [each.unit for each in results if each.unit.kind is Kind.HIP and each.status is Status.COMPILED]
    parts = []
    pool = ThreadPoolExecutor(jobs)
    try:
        for part in pool.map(read, units):
            parts.append(part)
            progress(len(parts), len(units))
    finally:
        pool.shutdown(cancel_futures=True)
    # A header's kernels and warnings come once from each unit that includes it. Those of libraries are left out.
    own_kernels = {each for part in parts for each in part.kernels if each.path in project.files}
    own_hazards = {each for part in parts for each in part.hazards if each.path in project.files}
    worst_first = sorted(own_kernels, key=lambda each: (-each.spills, -each.atomic_loops, -each.scratch, each))
    return Inspection(worst_first, sorted(own_hazards), [path for part in parts for path in part.failed])


def lines_of(inspection: Inspection) -> Iterator[str]:
    found = inspection.kernels
    spilling = [f"{_place(each)}: {_about_spills(each)}" for each in found if each.spills]
    by_loops = sorted((each for each in found if each.atomic_loops), key=lambda each: -each.atomic_loops)
    looping = [f"{_place(each)}: {counted(each.atomic_loops, 'loop')}" for each in by_loops]
    warnings = [f"{each.path}:{each.line}: {each.message}; {each.advice}" for each in inspection.hazards]
    yield from _section("Undefined behaviour that nvcc lets pass", warnings)
    yield from _section("Kernels that spill registers to memory", spilling)
    yield from _section("Kernels whose atomics are compare-and-swap loops", looping)
    if looping:
        yield "  If the sums lie in memory from hipMalloc, call unsafeAtomicAdd or compile with -munsafe-fp-atomics."
    yield from _section("Units that failed at -O3, so their kernels are not counted", inspection.failed)
    if found:
        yield ""
        kernels_in_all = counted(len(found), "kernel")
        yield f"{kernels_in_all} at -O3: {len(spilling):,} with spills, {len(looping):,} with atomic loops."


def fields_of(inspection: Inspection) -> dict[str, Any]:
    return {
        "kernels": [each._asdict() for each in inspection.kernels],
        "undefined_behaviour": [each._asdict() for each in inspection.hazards],
        "not_inspected": inspection.failed,
    }


def _place(kernel: Kernel) -> str:
    return f"{kernel.path}:{kernel.line}: {kernel.name}"


def _about_spills(kernel: Kernel) -> str:
    if kernel.max_threads == _LARGEST_BLOCK:
        advice = "it is compiled for blocks of 1,024 threads; if they are smaller, say so with __launch_bounds__"
    elif kernel.max_threads > _LARGEST_BLOCK_WITH_ALL_REGISTERS:
        advice = f"blocks of {_LARGEST_BLOCK_WITH_ALL_REGISTERS} threads would leave each more registers"
    else:
        advice = "drop any second launch bound, split the kernel, or unroll less"
    return f"{counted(kernel.spills, 'register')}; {advice}"


def _section(heading: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield ""
        yield f"{heading}:"
    yield from (f"  {entry}" for entry in entries[:_SHOWN])
    if len(entries) > _SHOWN:
        yield f"  ... and {len(entries) - _SHOWN:,} more; --format json lists them"
