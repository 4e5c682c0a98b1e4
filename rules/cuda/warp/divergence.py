"""Threads that are to meet while they are in different branches, which a wavefront runs one after the other."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project

from ._awareness import meets_words
from ._names import BARRIERS, EXCHANGES

_MEETINGS = (*BARRIERS, *EXCHANGES, "this_thread_block")

SPLIT_EXCHANGE = Rule(
    "WARP132",
    "exchange-across-branches",
    Severity.MANUAL,
    why="Since Volta, lanes in different branches can meet in a shuffle or vote. A wavefront runs one branch after "
    "the other, so the lanes of the other branch are absent.",
    before="__device__ int swap(int lane, int x) {\n  if (lane < 16) return __shfl_xor_sync(0xffffffff, x, 16);\n"
    "  else return __shfl_xor_sync(0xffffffff, -x, 16);\n}",
    by_hand="Choose the operands in the branches, and make one call after them.",
)

SPLIT_BARRIER = Rule(
    "WARP134",
    "barrier-across-branches",
    Severity.MANUAL,
    why="NVIDIA's warps can meet at a barrier from different branches. Two warps that share a wavefront take both "
    "branches in turn, and so pass two barriers where the other wavefronts pass one.",
    before="__global__ void k(int *x) {\n  if (threadIdx.x < 32) { x[0] = 1; __syncthreads(); }\n"
    "  else { __syncthreads(); x[1] = x[0]; }\n}",
    by_hand="Split the branches at the barrier and call it once, or give each role a multiple of 64 threads.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if unit.words.isdisjoint(("if", "switch")) or not meets_words(unit, project, _MEETINGS):
        return
    from ._meetings import splits_in

    for offset, is_barrier, is_certain in splits_in(unit, project):
        severity = None if is_certain else Severity.REVIEW
        if is_barrier:
            message = "warps meet at this barrier from different branches, which two warps of one wavefront cannot"
            advice = "" if is_certain else ": check that each 64 threads take the same one"
            yield SPLIT_BARRIER.at(unit, offset, message + advice, severity=severity, subject="divergent barrier")
        else:
            message = "lanes that take the other branch are to join this call, but AMD runs one branch at a time"
            advice = "" if is_certain else ": check that a warp's lanes all take the same one"
            yield SPLIT_EXCHANGE.at(unit, offset, message + advice, severity=severity, subject="divergent exchange")
