"""Kernels are told the size of their largest block, and the number is kept true as launches change."""

from collections.abc import Iterator

from porter.frontends.c.lexer import skip_space
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

LIMIT = "PORTER_MAX_THREADS"
_NEED = "meanings/max_threads"

BLOCK_LIMIT = Rule(
    "MEAN605",
    "block-limit",
    Severity.AUTOMATIC,
    why="HIP compiles a kernel for blocks of 1,024 threads unless told otherwise. That leaves a thread 128 registers "
    "where nvcc allows 255, and the rest spill to memory. NVIDIA builds do not change.",
    before="static __global__ void step() {}\nvoid run(int n) { step<<<n, 128>>>(); }",
    after="static __global__ PORTER_MAX_THREADS(128) void step() {}",
)
OUTGROWN_LIMIT = Rule(
    "MEAN606",
    "outgrown-block-limit",
    Severity.AUTOMATIC,
    why="On AMD, a launch with more threads than the kernel's limit fails and runs nothing.",
    before="__global__ PORTER_MAX_THREADS(128) void step() {}\nvoid run(int n) { step<<<n, 256>>>(); }",
    after="__global__ PORTER_MAX_THREADS(256) void step() {}",
    by_hand="Run `porter apply` on the whole tree, or raise the number in the kernel's PORTER_MAX_THREADS.",
    changes_meaning=True,
)
UNKNOWN_BLOCKS = Rule(
    "MEAN607",
    "unknown-block-size",
    Severity.NOTE,
    why="porter cannot tell the largest block of this kernel, so HIP compiles it for 1,024 threads of 128 registers.",
    before="__global__ void step() {}\nvoid run(int n, int threads) { step<<<n, threads>>>(); }",
    by_hand="If `porter verify` shows that it spills, give it __launch_bounds__ with the size of its largest block.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if LIMIT in unit.words or project.support.provides(_NEED, unit):
        yield from _outgrowing_launches(unit, project)
    if LIMIT in unit.words or ("__global__" in unit.words and project.lists_every_file and uses_cuda(unit, project)):
        yield from _kernels(unit, project)


def _kernels(unit: CUnit, project: Project) -> Iterator[Finding]:
    from ._block_sizes import kernels_in

    unknown = []
    for kernel in kernels_in(unit, project):
        name, start, wanted, present = kernel.site.name, kernel.site.start, kernel.wanted, kernel.present
        if not present and wanted:
            edit = Edit.insert(kernel.keyword.end, f" {LIMIT}({wanted})")
            message = f"{name} is compiled for its largest block, of {wanted} threads"
            yield BLOCK_LIMIT.at(unit, start, message, [edit], needs=[_NEED], subject="launch bound")
        elif present and unit.code[slice(*present)] == f"{LIMIT}({wanted})":
            yield BLOCK_LIMIT.at(unit, start, f"{LIMIT} comes from porter_hip.h", needs=[_NEED], subject="launch bound")
        elif present and (kernel.is_outgrown or project.is_whole):
            rule = OUTGROWN_LIMIT if kernel.is_outgrown else BLOCK_LIMIT
            if wanted:
                message = f"the largest block of {name} now has {wanted} threads"
                edit = Edit(*present, f"{LIMIT}({wanted})")
                yield rule.at(unit, start, message, [edit], needs=[_NEED], subject="launch bound")
            else:
                edit = Edit(present.start, skip_space(unit.text, present.end), "")
                yield rule.at(unit, start, f"the limit on the blocks of {name} goes", [edit], subject="launch bound")
        elif not present and kernel.is_unsettled:
            unknown.append(kernel.site)
    if unknown:  # once for a file: the advice is the same for each
        names = ", ".join(dict.fromkeys(site.name for site in unknown))
        message = f"HIP plans for 1,024 threads in {names}; where `porter verify` shows spills, add __launch_bounds__"
        yield UNKNOWN_BLOCKS.at(unit, unknown[0].start, message, subject="launch bound")


def _outgrowing_launches(unit: CUnit, project: Project) -> Iterator[Finding]:
    """Reported at the launch too, which is the line that a commit adds."""
    from ._block_sizes import outgrowing_launches

    for offset, name, paths in outgrowing_launches(unit, project):
        message = f"this may launch {name} with more threads than its {LIMIT} allows, which fails on AMD"
        if paths <= project.asked.keys():
            yield OUTGROWN_LIMIT.at(unit, offset, message, subject="launch bound")
        else:
            message += f": run `porter apply` on {', '.join(sorted(paths))} too"
            yield OUTGROWN_LIMIT.at(unit, offset, message, severity=Severity.MANUAL, subject="launch bound")
