"""Shuffles, votes, matches and reductions act on one 32-lane half of a wavefront."""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.names import is_gpu_source, vendor_calls
from porter.vendors.project import Project
from porter.vendors.types import types_in

from ._awareness import assumes_warps
from ._names import INTRINSICS, MASKED, SECTION_OF, ported
from ._renaming import is_tested, redefinition_edits

_PASTED = {"__shfl_": "warp/shuffle", "__reduce_": "warp/reduce", "__match_": "warp/match"}
TRIGGERS = {*INTRINSICS, *_PASTED}

INTRINSIC = Rule(
    "WARP101",
    "warp-intrinsic",
    Severity.AUTOMATIC,
    why="HIP's shuffles and votes span all 64 lanes of a wavefront, and take 64-bit masks. porter's treat a "
    "wavefront as two 32-lane warps, so the program's own 16s, 31s, 32s and masks stay true.",
    before="__device__ int next(int x) { return __shfl_down_sync(0xffffffff, x, 1); }",
    after="__device__ int next(int x) { return porter_shfl_down_sync(0xffffffff, x, 1); }",
    changes_meaning=True,
)
NARROW_MASK = Rule(
    "WARP102",
    "narrow-mask",
    Severity.MANUAL,
    why="This code already works with 64-lane wavefronts, so porter leaves its warps alone. HIP rejects a 32-bit mask.",
    before="#include <hip/hip_runtime.h>\n#define WARP_SIZE 64\n"
    "__device__ int next(int x) { return __shfl_down_sync(0xffffffff, x, 1); }",
    by_hand="Call the intrinsic the way the rest of the code does on AMD: without `_sync`, or with a 64-bit mask.",
)

_NARROW = ("int", "unsigned int")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not assumes_warps(unit, project):
        yield from _narrow_masks(unit, project)
        return
    # The project's own overloads and compatibility macros are renamed too, so calls still find them.
    pasted = [site for site in unit.uses(_PASTED) if lexer.character_after(unit.code, site.end) == "#"]
    for site in [*unit.uses(INTRINSICS), *pasted]:
        if not is_tested(unit, site) and _is_global(unit, project, site) and not _is_a_namesake(unit, project, site):
            name, need = ported(site.name), _PASTED.get(site.name) or SECTION_OF[site.name]
            edits = [Edit(site.start, site.end, name), *redefinition_edits(unit, project, site, name, need)]
            yield INTRINSIC.at(unit, site.start, f"{site.name} -> {name}", edits, needs=[need], subject=site.name)


def _is_global(unit: CUnit, project: Project, site: Site) -> bool:
    """False for a function of the same name in another library's namespace."""
    qualifiers, _ = lexer.qualifiers_before(unit.code, site.start)
    owner = qualifiers[-1] if qualifiers else ""
    return not owner or any(each.owner.endswith(owner) for each in project.index.declarations(site.name))


def _is_a_namesake(unit: CUnit, project: Project, site: Site) -> bool:
    """Copies of the standard library call templates and parameters `__all` and `__any`."""
    if site.name not in ("__all", "__any"):
        return False
    is_used = lexer.character_after(unit.code, site.end) == "(" or unit.directive_at(site.start)
    return not is_used or not (is_gpu_source(unit, project) or unit.directive_at(site.start))


def _narrow_masks(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, MASKED):
        if call.arguments and types_in(unit, project).may_be(
            syntax_of(unit).expression_over(call.arguments[0]), _NARROW
        ):
            message = f"{call.name.name} has a 32-bit mask, in code that otherwise works with whole wavefronts"
            yield NARROW_MASK.at(unit, call.name.start, message, subject=call.name.name)
