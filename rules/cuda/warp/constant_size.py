"""Code that is written for wavefronts, and takes their size for a constant, which ROCm 7 no longer gives."""

from collections.abc import Iterator

from porter.frontends.c.lexer import skip_space_back, word_before
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Node, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.catalog import release
from porter.vendors.project import Project

from ._awareness import assumes_warps
from ._built_in_size import means_built_in

_MACROS = {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"}
TRIGGERS = {"warpSize", *_MACROS}

CONSTANT_SIZE = Rule(
    "WARP605",
    "constant-wavefront-size",
    Severity.AUTOMATIC,
    why="From ROCm 7 on, warpSize is no constant, and the macros for the size of a wavefront are being removed. "
    "porter's constant has the value that they had.",
    before="#include <hip/hip_runtime.h>\nconstexpr int lanes = warpSize;",
    after="constexpr int lanes = porter_wavefront_size;",
    example_settings=(("rocm", "7.1"),),
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if release(project.rocm) < release("7.0") or assumes_warps(unit, project):
        return
    sizes = [
        site for site in unit.uses({"warpSize"}) if means_built_in(unit, project, site) and _may_be_constant(unit, site)
    ]
    macros = unit.uses(_MACROS)
    tested = {site.name for site in macros if _is_tested_or_defined(unit, site)}
    for site in (*sizes, *(each for each in macros if each.name not in tested)):
        edits = [Edit(site.start, site.end, "porter_wavefront_size")]
        message = f"{site.name} -> porter_wavefront_size, which ROCm 7 takes as a constant"
        yield CONSTANT_SIZE.at(unit, site.start, message, edits, needs=["warp/wavefront_size"], subject=site.name)


def _is_tested_or_defined(unit: CUnit, site: Site) -> bool:
    """Code that asks whether the macro exists has its own way on."""
    end = skip_space_back(unit.code, site.start)
    keyword = word_before(unit.code, end - 1 if unit.code.endswith("(", 0, end) else end)
    return keyword in ("defined", "ifdef", "ifndef", "define", "undef")


def _may_be_constant(unit: CUnit, site: Site) -> bool:
    """False where it is plainly worked out at run time."""
    name = syntax_of(unit).name_at(site)
    if not name or unit.directive_at(site.start):  # a template's argument, or a macro
        return True
    return any(_needs_constant(each, name) for each in name.ancestors())


def _needs_constant(outer: Node, name: Expression) -> bool:
    if isinstance(outer, Expression):
        return outer.name == "static_assert"
    if isinstance(outer, Statement):
        is_tested = outer.header is not None and outer.header.holds(name.start)
        return outer.kind is Form.CASE or (is_tested and "constexpr" in outer.code[outer.start : name.start])
    if not isinstance(outer, Declared) or outer.kind in (Entity.RECORD, Entity.NAMESPACE):
        return False
    if outer.kind is Entity.FUNCTION:
        return "constexpr" in outer.specifiers or not (outer.body and outer.body.span.holds(name.start))
    if outer.kind is not Entity.VARIABLE or not outer.initialiser or not outer.initialiser.span.holds(name.start):
        return True
    is_constant = not outer.specifiers.isdisjoint(("const", "constexpr", "static")) or not outer.owner
    return is_constant and "threadIdx" not in outer.text
