"""Finds where lanes read what other lanes have stored in `volatile` memory, with no barrier in between."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis.device.calls import Routine, expressions_in, routine_at
from porter.frontends.c.syntax.nodes import Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import Root, syntax_of
from porter.frontends.c.unit import CUnit
from porter.vendors.call_graph import call_graph_of
from porter.vendors.project import Project

from ._volatile import is_volatile, volatile_sites

_BARRIER = r"\w*(?:(?<![aA])(?:sync|SYNC)|[bB]arrier|threadfence)\w*"
_LOOPS = (Form.FOR, Form.WHILE, Form.DO)


class _Access(NamedTuple):
    element: Expression
    subscripts: tuple[str, ...]


def unordered_reads(unit: CUnit, project: Project) -> Iterator[tuple[str, list[Expression]]]:
    """For each array in each function, its name and those reads."""
    graph = call_graph_of(project)
    accesses: dict[tuple[Routine, str], dict[_Access, None]] = {}
    for site in volatile_sites(unit, project):
        array = syntax_of(unit).expression_at(site.start)
        access = _access_through(array) if array else None
        routine = routine_at(array) if array and access else None
        if array and access and routine and is_volatile(graph, array):
            accesses.setdefault((routine, array.uncast.text), {})[access] = None
    for (routine, name), in_routine in accesses.items():
        calls = (each for each in expressions_in(routine) if each.kind is Op.CALL)
        barriers = [each.start for each in calls if re.fullmatch(_BARRIER, each.name)]
        reads = [
            read for run in _runs(list(in_routine), barriers) for read in _reads_of_other_lanes(run, barriers, routine)
        ]
        if reads and graph.runs_on_gpu(reads[0]):
            yield name, reads


def _access_through(array: Expression) -> _Access | None:
    element, subscripts = array, []
    while (outer := element.operand_of(Op.INDEX)) and outer.operands[0].bare is element:
        element = outer
        subscripts.append("".join(outer.code[slice(*outer.brackets)].split()))
    is_whole = not element.operand_of(Op.PREFIX, "&") and not element.operand_of(Op.MEMBER, ".")
    return _Access(element, tuple(subscripts)) if subscripts and is_whole else None


def _runs(accesses: list[_Access], barriers: list[int]) -> list[list[_Access]]:
    """Parted at the barriers."""
    runs: dict[int, list[_Access]] = {}
    for access in accesses:
        runs.setdefault(sum(each < access.element.start for each in barriers), []).append(access)
    return list(runs.values())


def _reads_of_other_lanes(run: list[_Access], barriers: list[int], routine: Routine) -> list[Expression]:
    stores = [each for each in run if each.element.is_written]
    own = {each.subscripts for each in stores}
    ranks = set(map(len, own))  # fewer subscripts name a row, and read nothing
    reads = [each.element for each in run if len(each.subscripts) in ranks and each.subscripts not in own]
    if not reads:
        return []
    first_store = stores[0].element.enclosing(Statement) or routine
    may_repeat = isinstance(routine, Root) or _repeats_without_barrier(first_store, barriers)
    if reads[-1].start < first_store.end and not may_repeat:
        return []
    return [each for each in reads if not _is_marked(each) and not _is_waited_for(each)]


def _repeats_without_barrier(statement: Node, barriers: list[int]) -> bool:
    loop = next((each for each in statement.ancestors() if isinstance(each, Statement) and each.kind in _LOOPS), None)
    return loop is not None and not any(map(loop.span.holds, barriers))


def _is_marked(read: Expression) -> bool:
    return read.argument_of is not None and read.argument_of.name == "porter_in_step"


def _is_waited_for(read: Expression) -> bool:
    """The rule on waits reports these."""
    clause = read.enclosing(Statement)
    loop = clause.parent if clause else None
    return isinstance(loop, Statement) and loop.kind is Form.WHILE and clause in loop.clauses
