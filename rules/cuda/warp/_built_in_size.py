"""Tells the built-in `warpSize` from the project's own variables, members and macros of that name."""

from porter.frontends.c import lexer
from porter.frontends.c.conditions import condition_of
from porter.frontends.c.syntax.nodes import Declared, Node
from porter.frontends.c.syntax.tree import root_of, syntax_of, unit_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, words_in
from porter.vendors.call_graph import call_graph_of
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

from ._renaming import is_tested

_GPU_COMPILERS = {"__CUDACC__", "__NVCC__", "__CUDA_ARCH__", "__HIPCC__"}


def means_built_in(unit: CUnit, project: Project, site: Site) -> bool:
    qualifiers, _ = lexer.qualifiers_before(unit.code, site.start)
    is_gpu_code = "threadIdx" in unit.words or is_gpu_source(unit, project)
    if not is_gpu_code or any(qualifiers) or is_tested(unit, site) or lexer.character_after(unit.code, site.end) == "(":
        return False
    if not project.index.declares(site.name):
        return not _is_in_macros_head(unit, site) and not _is_macros_parameter(unit, site)
    graph, syntax = call_graph_of(project), syntax_of(unit)
    place, name = syntax.node_at(site.start), syntax.name_at(site)
    if syntax.declared_at(site.start) or _is_in_macros_head(unit, site):
        return False
    names = graph.types_at(place).names
    own: list[Node] = [*(graph.meanings(name) if name else names.find(qualifiers, site.name, place))]
    own += [each.body for each in names.macros(site.name)]
    if not all(map(_stands_in_for_other_compilers, own)):
        return False
    # Only device code has the built-in. Elsewhere the name is a member of a base that is out of sight.
    return not any(each.bases for each in names.classes_at(place)) or bool(graph.runs_on_gpu(place))


def _is_in_macros_head(unit: CUnit, site: Site) -> bool:
    directive = unit.directive_at(site.start)
    return directive is not None and site.start < syntax_of(unit).directive(directive).start


def _is_macros_parameter(unit: CUnit, site: Site) -> bool:
    directive = unit.directive_at(site.start)
    macro = syntax_of(unit).directive(directive).macro if directive else None
    return macro is not None and site.name in (macro.parameters or ())


def _stands_in_for_other_compilers(definition: Node) -> bool:
    """Whether it is a global that a test for the GPU's compiler keeps from that compiler."""
    if isinstance(definition, Declared) and (definition.owner or root_of(definition).macro):
        return False
    unit = unit_of(definition)
    around = unit.nesting.around(definition.start)
    tests = (condition_of(branch, unit.code) for conditional in around for branch in conditional.branches)
    return any(not _GPU_COMPILERS.isdisjoint(words_in(test)) for test in tests)
