"""Compares the blocks that kernels are launched with to the limits that they have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.analysis.device.blocks import Extent, shape_of, threads_in, widest
from porter.analysis.device.calls import CallGraph
from porter.analysis.device.launches import Launch, launches_of
from porter.analysis.device.linkage import Place, nodes_named, place_of
from porter.frontends.c.conditions import condition_of
from porter.frontends.c.syntax.nodes import Declared, Node, Statement
from porter.frontends.c.syntax.tables import branches_around
from porter.frontends.c.syntax.tree import expression_written_at, is_function, root_of, syntax_of, unit_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, Span, words_in
from porter.vendors.call_graph import call_graph_of
from porter.vendors.project import Project

LIMIT = "PORTER_MAX_THREADS"
_OWN_BOUNDS = ("__launch_bounds__", "PORTER_LAUNCH_BOUNDS", "__maxnreg__", "amdgpu_flat_work_group_size")
_LARGEST_BLOCK = 1024


class Kernel(NamedTuple):
    """One prototype or definition."""

    site: Site
    keyword: Site  # its `__global__`
    present: Span | None  # the limit that it has, from the macro's name to its parenthesis
    wanted: str  # the limit that it should have, if any
    is_outgrown: bool  # whether a launch may exceed the present one
    is_unsettled: bool  # whether it is a definition that has launches, and they are not all known


def kernels_in(unit: CUnit, project: Project) -> Iterator[Kernel]:
    graph = call_graph_of(project)
    for keyword in unit.uses({"__global__"}):
        kernel = syntax_of(unit).node_at(keyword.start)
        if not isinstance(kernel, Declared) or not _can_take_a_limit(kernel):
            continue
        declarations = graph.declarations(kernel)
        has_own_bounds = any(_has_own_bounds(graph, each) for each in declarations)
        sizes = [] if has_own_bounds else [threads_in(shape_of(graph, each)) for each in launches_of(graph, kernel)]
        largest = widest(sizes) if sizes and graph.is_all_in_sight(kernel) else None
        wanted = _spelled(graph, largest, kernel) if largest and 0 < largest.most < _LARGEST_BLOCK else ""
        limit = _limit_of(kernel)
        present = Span(unit.code.rindex(LIMIT, 0, limit.start), limit.end + 1) if limit else None
        is_outgrown = bool(limit) and not all(_allows(graph, kernel, each) for each in sizes)
        is_unsettled = bool(kernel.body and sizes and not wanted and (not largest or largest.can_be_set))
        yield Kernel(kernel.site, keyword, present, wanted, is_outgrown, is_unsettled)


def outgrowing_launches(unit: CUnit, project: Project) -> Iterator[tuple[int, str, set[str]]]:
    """A file's launches that may exceed a limit: the offset, the kernel's name, and the files that hold the limit."""
    found: dict[tuple[int, str], set[str]] = {}
    limited = project.shared(_limited_kernels)
    for path, offset in (place for name in sorted(unit.words & limited.keys()) for place in limited[name]):
        for mention, name in project.shared(_outgrowing_mentions, path, offset):
            if mention[0] == unit.path:
                found.setdefault((mention[1], name), set()).add(path)
    return ((offset, name, paths) for (offset, name), paths in found.items())


def _limited_kernels(project: Project) -> dict[str, list[Place]]:
    files = call_graph_of(project).files
    places: dict[str, list[Place]] = {}
    for node in (node for unit in files.units(files.holding(LIMIT)) for node in nodes_named(unit, LIMIT)):
        if isinstance(node, Declared) and _limit_of(node):
            places.setdefault(node.name, []).append(place_of(node))
    return places


def _outgrowing_mentions(project: Project, path: str, offset: int) -> list[tuple[Place, str]]:
    graph = call_graph_of(project)
    kernels = filter(None, (syntax_of(unit).declared_at(offset) for unit in graph.files.units([path])))
    return [
        (place_of(launch.mention), kernel.name)
        for kernel in kernels
        for launch in launches_of(graph, kernel)
        if not _allows(graph, kernel, threads_in(shape_of(graph, launch)))
    ]


def _can_take_a_limit(kernel: Declared) -> bool:
    """Not an explicit instantiation, a kernel that a macro makes, or one of several in a statement."""
    statement = kernel.parent
    is_alone = isinstance(statement, Statement) and len(statement.declared) == 1
    is_instantiation = kernel.template == () and not kernel.body
    return is_function(kernel) and is_alone and not is_instantiation and not root_of(kernel).directive


def _has_own_bounds(graph: CallGraph, kernel: Declared) -> bool:
    head = kernel.code[kernel.start : kernel.body.start if kernel.body else kernel.end]
    return any(word in head for word in _OWN_BOUNDS) or graph.has_specifier(kernel, *_OWN_BOUNDS)


def _limit_of(kernel: Declared) -> Span | None:
    return dict(kernel.attributes).get(LIMIT)


def _allows(graph: CallGraph, kernel: Declared, threads: Extent | None) -> bool:
    written = _limit_of(kernel)
    limit = threads_in(shape_of(graph, Launch(kernel, written and expression_written_at(kernel, written))))
    if not limit or not threads:
        return False
    if limit.factors and limit.factors == threads.factors:
        return True
    return threads.most <= limit.least and not (threads.can_be_set or limit.can_be_set)


def _spelled(graph: CallGraph, threads: Extent, kernel: Declared) -> str:
    """By the project's own constants where the kernel can see them, so that tuning one keeps the limit true."""
    if threads.factors and all(_is_known_at(graph, name, kernel, home) for name, home in threads.factors):
        names = [name for name, _ in threads.factors]
        return names[0] if len(names) == 1 else " * ".join(f"({name})" for name in names)
    return "" if threads.can_be_set else str(threads.most)


def _is_known_at(graph: CallGraph, name: str, kernel: Declared, home: Place | None = None) -> bool:
    """Whether a constant has its one definition before the kernel, in every build that has the kernel."""
    unit, names = unit_of(kernel), graph.types_at(kernel).names
    macros = [each.body for each in names.macros(name)]
    definitions: list[Node] = [*macros, *names.find((), name, kernel)]
    if len(definitions) != 1 or home not in (None, place_of(definitions[0])):
        return False
    path, offset = place_of(definitions[0])
    if path == unit.path:
        comes_first = offset < kernel.start
    else:
        comes_first = path in graph.files.included_by(unit.path) and unit.includes[-1].span.start < kernel.start
    if not comes_first or not _tests_around(definitions[0]) <= _tests_around(kernel):
        return False
    if "undef" in unit.words and re.search(rf"undef\s+{name}\b", unit.code):
        return False
    inner = (word for body in macros for word in words_in(body.text) if word.isidentifier() and word != name)
    return all(_is_known_at(graph, word, kernel) for word in inner)


def _tests_around(node: Node) -> set[str]:
    """Of the conditionals, less those that only guard a definition against being made twice."""
    unit = unit_of(node)
    branches = branches_around(unit, node.start)
    tests = (
        condition_of(each, unit.code) if each.directive.keyword != "else" else f"else {start}"
        for start, each in branches.items()
    )
    return {"".join(test.split()) for test in tests} - unit.derived(_guards)


def _guards(unit: CUnit) -> set[str]:
    return {f"!defined({macro.name})" for macro in unit.macros}
