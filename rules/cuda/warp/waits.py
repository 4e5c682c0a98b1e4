"""Locks and waits that need the lanes of a warp to run independently, which those of a wavefront do not."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project

from ._awareness import meets_words

_SCOPES = ("", "_block", "_system")
_POLLS = (
    "volatile",
    "atomic",
    "atomic_ref",
    *(f"atomic{name}{scope}" for name in ("CAS", "Exch", "Add", "Or") for scope in _SCOPES),
)

LOCK = Rule(
    "WARP130",
    "lock-within-wavefront",
    Severity.MANUAL,
    why="A wavefront's 64 lanes share one program counter. The lane that holds a lock cannot go on to release it "
    "while another spins, even one of the neighbouring warp, so the kernel hangs.",
    before="__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }",
    by_hand="Use an atomic operation in place of the lock, or let only one thread of each block take it.",
)
WAIT = Rule(
    "WARP131",
    "wait-within-wavefront",
    Severity.REVIEW,
    why="A thread that spins holds up all 64 lanes of its wavefront. If one of them is to end the wait, it never does.",
    before="__global__ void relay(volatile int *ready) {\n  while (!ready[threadIdx.x]) {}\n"
    "  ready[threadIdx.x + 1] = 1;\n}",
    by_hand="Waiting for another block or for the host is safe. Within a block, use __syncthreads().",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if unit.words.isdisjoint(("while", "for")) or not meets_words(unit, project, _POLLS):
        return
    from ._spins import spins_in

    for offset, is_lock in spins_in(unit, project):
        if is_lock:
            message = "this lock hangs on AMD if two lanes of a wavefront, even of different warps, contend for it"
            yield LOCK.at(unit, offset, message, subject="spin lock")
        else:
            message = "this wait hangs on AMD if the thread that ends it is in the same 64-lane wavefront"
            yield WAIT.at(unit, offset, message, subject="spin wait")
