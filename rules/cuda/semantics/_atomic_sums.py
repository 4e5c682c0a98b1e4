"""Finds the floating-point sums that a file makes with atomicAdd."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis.device.calls import CallGraph
from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import syntax_of, unit_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Span
from porter.vendors.call_graph import call_graph_of
from porter.vendors.project import Project

from ._memory import Memory, memory_of

MARK = "porter_on_device"


class Sum(NamedTuple):
    start: int
    address: Span
    mark: Span | None  # the call that an earlier port put around the address
    memory: Memory


def sums_in(unit: CUnit, project: Project) -> Iterator[Sum]:
    graph = call_graph_of(project)
    for site in unit.uses({"atomicAdd"}):
        name = syntax_of(unit).name_at(site)
        call = name.call if name else None
        if not name or not call or len(call.arguments) != 2:
            continue
        first = call.arguments[0]
        if first.kind is Op.CALL and first.name == MARK and len(first.arguments) == 1:
            yield Sum(site.start, first.arguments[0].span, first.span, memory_of(project, first.arguments[0]))
        elif _is_cudas(graph, name) and _may_point_to_reals(graph, first):
            yield Sum(site.start, first.span, None, memory_of(project, first))


def marks_outdated_by(project: Project) -> dict[str, dict[int, set[str]]]:
    """For each file and offset of an allocation that the host can see, the files whose marked sums may lie in it."""
    files = call_graph_of(project).files
    found: dict[str, dict[int, set[str]]] = {}
    for unit in files.units(files.holding(MARK)):
        doubts = (doubt for each in sums_in(unit, project) if each.mark for doubt in each.memory.doubts)
        for doubt in (each for each in doubts if each.is_certain):
            found.setdefault(doubt.path, {}).setdefault(doubt.offset, set()).add(unit.path)
    return found


def _is_cudas(graph: CallGraph, name: Expression) -> bool:
    """The project's global overloads, for other types or older GPUs, stand beside CUDA's. Others hide it."""
    names = graph.types_at(name).names
    own = (each for each in names.meanings(name) if not unit_of(each).is_unseen(each.start))
    is_hidden = any(each.owner and each.owner.name for each in own) or names.macros(name.name)
    return not is_hidden and not any(name.qualifiers) and name.template_arguments is None


def _may_point_to_reals(graph: CallGraph, address: Expression) -> bool:
    types = graph.types_at(address)
    known = types.possible(address)
    return any(each.name in ("float", "double") for each in known) or not known
