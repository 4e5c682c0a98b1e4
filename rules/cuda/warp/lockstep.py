"""Lanes that pass values through volatile memory with no barrier, as reductions did before Volta."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.vendors.project import Project

from ._awareness import assumes_warps, meets_words

LOCKSTEP = Rule(
    "WARP133",
    "warp-synchronous",
    Severity.AUTOMATIC,
    why="The code relies on the lanes of a warp doing each statement together. A wavefront's do, but only if the "
    "compiler is told not to part them. porter marks each read of another lane's value; NVIDIA builds do not change.",
    before="__device__ void finish(volatile int *sums, int t) {\n  sums[t] += sums[t + 2];\n"
    "  sums[t] += sums[t + 1];\n}",
    after="sums[t] += porter_in_step(sums[t + 1]);",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not meets_words(unit, project, ("volatile",)) or not assumes_warps(unit, project):
        return
    from ._exchanges import unordered_reads

    for name, reads in unordered_reads(unit, project):
        edits = [Edit.insert(each.start, "porter_in_step(", Rank.OPENS_INNERMOST) for each in reads]
        edits += [Edit.insert(each.end, ")", Rank.CLOSES_INNERMOST) for each in reads]
        message = f"lanes pass values through {name} with no barrier, so they are kept in step"
        yield LOCKSTEP.at(unit, reads[0].start, message, edits, needs=["warp/lockstep"], subject="volatile")
