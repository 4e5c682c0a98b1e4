"""Where using all 64 lanes would be faster."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Form, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit, Launch
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project
from porter.vendors.types import constants_in

from ._awareness import assumes_warps
from ._names import SHUFFLES, ported

_SHUFFLES = SHUFFLES | set(map(ported, SHUFFLES))
TRIGGERS = {"__global__", *_SHUFFLES}

WIDER_REDUCTION = Rule(
    "WARP140",
    "wider-reduction",
    Severity.NOTE,
    why="Two 32-lane reductions run side by side in a wavefront. Where a block then adds up its warps' results, "
    "one step more across all 64 lanes halves their number.",
    before="__device__ int sum(int x) {\n  for (int d = 16; d; d /= 2) x += __shfl_down_sync(0xffffffff, x, d);\n"
    "  return x;\n}",
    by_hand="If a profile shows that it matters, use hipCUB's BlockReduce, which picks the width for each GPU.",
)
HALF_EMPTY_WAVEFRONT = Rule(
    "WARP141",
    "half-empty-wavefront",
    Severity.NOTE,
    why="A block of one warp fills half of a 64-lane wavefront, and the other half idles.",
    before="__global__ void step() {}\nvoid run(int n) { step<<<n, 32>>>(); }",
    by_hand="Give each block two or more warps, if the kernel does not count on being a single one.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    reduction = next((site for site in unit.uses(_SHUFFLES) if _is_in_halving_loop(unit, site.start)), None)
    if reduction and assumes_warps(unit, project):  # once for a file: the advice is the same for each
        message = "this file's warp reductions use 32 lanes; across all 64, a block would have half as many to combine"
        yield WIDER_REDUCTION.at(unit, reduction.start, message, subject="warp reduction")
    launch = next((each for each in unit.launches if _has_blocks_of_one_warp(unit, project, each)), None)
    if launch and assumes_warps(unit, project):
        message = "blocks of 32 threads leave half of each wavefront idle"
        yield HALF_EMPTY_WAVEFRONT.at(unit, launch.configuration[1].start, message, subject="block size")


def _has_blocks_of_one_warp(unit: CUnit, project: Project, launch: Launch) -> bool:
    blocks, threads, *_ = [*(unit.code[slice(*each)] for each in launch.configuration), "", ""]
    if blocks == "1" or not threads.isupper():
        return blocks != "1" and threads == "32"
    return constants_in(unit, project).value(syntax_of(unit).expression_over(launch.configuration[1])) == 32


def _is_in_halving_loop(unit: CUnit, offset: int) -> bool:
    around = (each for each in syntax_of(unit).node_at(offset).ancestors() if isinstance(each, Statement))
    steps = (each.clauses[-1].expression for each in around if each.kind is Form.FOR and each.clauses)
    return any(
        (each.operator, each.operands[-1].text) in (("/=", "2"), (">>=", "1"))
        for each in steps
        if each and each.operands
    )
