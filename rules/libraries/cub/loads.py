"""CUB's ThreadLoad from a pointer to const."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.project import Project

TRIGGERS = {"ThreadLoad", "CacheModifiedInputIterator"}

CONST_LOAD = Rule(
    "CUB910",
    "load-from-const",
    Severity.AUTOMATIC,
    why="CUB's ThreadLoad takes a pointer to const, and that of ROCm 6.2 and 6.3 does not.",
    before="#include <cub/cub.cuh>\n__device__ int first(const int *x) { return cub::ThreadLoad<cub::LOAD_LDG>(x); }",
    after="__device__ int first(const int *x) { return hipcub::ThreadLoad<hipcub::LOAD_LDG>(porter_loadable(x)); }",
)
STRUCT_LOAD = Rule(
    "CUB741",
    "cached-load-of-a-struct",
    Severity.REVIEW,
    why="In ROCm 6.2, hipCUB's cached loads only compile for a type that can be made from 0.",
    before="#include <cub/cub.cuh>\nstruct Pair { float a, b; };\n"
    "cub::CacheModifiedInputIterator<cub::LOAD_CA, Pair> *all;",
    by_hand="If the type is a struct, read it through a plain pointer.",
)

_LOADED_TYPE = re.compile(r"\s*<[^,;<>]+,\s*(?:const\s+)?([\w:]+)")
_BUILT_IN = re.compile(r"(?:std::)?(?:u?(?:char|short|int|long|longlong)\d*|float\d?|double\d?|unsigned|size)(?:_t)?")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses({"CacheModifiedInputIterator"}):
        loaded = _LOADED_TYPE.match(unit.code, site.end)
        if loaded and not _BUILT_IN.fullmatch(loaded[1]) and _is_named_as_cubs(unit, site.start):
            message = f"hipCUB cannot load {loaded[1]} through this iterator if it is a struct"
            yield STRUCT_LOAD.at(unit, site.start, message, subject="cub::CacheModifiedInputIterator", library="cub")
    for site in unit.uses({"ThreadLoad"}):
        name = syntax_of(unit).name_at(site)
        if not name or not name.call or len(name.call.arguments) != 1:
            continue
        meanings = names_in(unit, project).outside_names(name)
        if meanings & {"cub::ThreadLoad", "hipcub::ThreadLoad"} or _is_named_as_cubs(unit, site.start):
            pointer = name.call.arguments[0]
            edits = [] if pointer.name == "porter_loadable" else Edit.around_argument(pointer.span, "porter_loadable(")
            message = "the pointer loses its const for hipCUB"
            yield CONST_LOAD.at(
                unit, site.start, message, edits, needs=["cub/loads"], subject="cub::ThreadLoad", library="cub"
            )


def _is_named_as_cubs(unit: CUnit, offset: int) -> bool:
    """Also where a bundled copy of CUB, which the port does not use, declares the name."""
    return lexer.qualifiers_before(unit.code, offset)[0][-1:] in (("cub",), ("hipcub",))
