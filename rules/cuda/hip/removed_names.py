"""The names that a ROCm release has dropped, such as hipBLAS's old types."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Language, Site, Span
from porter.project.c_names import names_in
from porter.tables import table_beside
from porter.vendors.catalog import release
from porter.vendors.project import Project

from ._releases import is_for_some_releases

LANGUAGES = {Language.C}
TRIGGERS = {"hipblas*", "HIPBLAS_*", "HIP_MEMSET_NODE_PARAMS", "hipDeviceAttribute*", "ncclFp8*"}

REMOVED_NAME = Rule(
    "HIP705",
    "removed-hip-name",
    Severity.AUTOMATIC,
    why="The target's ROCm release no longer has this name, or a later one in the port's range. From ROCm 7 on hipBLAS "
    "has only HIP's data and complex types, and its GemmEx functions take a hipblasComputeType_t.",
    before="#include <hipblas/hipblas.h>\nhipblasDatatype_t type = HIPBLAS_R_32F;",
    after="hipDataType type = HIP_R_32F;",
    by_hand="To mend hipBLAS's names for ROCm 6 and 7 alike, define HIPBLAS_V2 before its header and apply again. "
    "Or pass `--rocm VERSION` with the release that you use.",
    example_settings=(("rocm", "7.1"),),
    changes_meaning=True,
)

_GEMM_EX = r"hipblasGemm(?:Strided)?(?:Batched)?Ex(WithFlags)?(?:_v2)?(?:_64)?"
_COMPUTE_TYPES = {"16F": "HIPBLAS_COMPUTE_16F", "32F": "HIPBLAS_COMPUTE_32F", "64F": "HIPBLAS_COMPUTE_64F"}
_COMPUTE_TYPES["32I"] = "HIPBLAS_COMPUTE_32I"
_DATA_TYPES = {"hipblasDatatype_t", "hipDataType"}


class _Removed(NamedTuple):
    until: str  # the last release that has it
    successor: str = ""


@cache
def _removed() -> dict[str, _Removed]:
    return {name: _Removed(*rest) for name, *rest in table_beside(__file__, "removed.tsv")}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    has_new_api = release(project.rocm) >= release("7.0") or unit.derived(_defines_v2, project)
    compute_types = _compute_type_arguments(unit)
    told = set()
    for site in unit.uses((unit.words & _removed().keys()) - project.catalog.names):
        removed = _removed()[site.name]
        is_gone = release(project.rocm) > release(removed.until)
        if project.index.declares(site.name) or is_for_some_releases(unit, site.start):
            continue
        if not is_gone and project.settings.rocm:
            continue
        may_mend = is_gone or (has_new_api and site.name.lower().startswith("hipblas"))
        successor = _successor(unit, site, removed, compute_types)
        if may_mend and successor:
            edit = Edit(site.start, site.end, successor)
            yield REMOVED_NAME.at(unit, site.start, f"{site.name} -> {successor}", [edit], subject=site.name)
        elif is_gone or site.name not in told:
            told.add(site.name)
            advice = f"; its successor is {successor or removed.successor}" if removed.successor else ""
            severity = Severity.MANUAL if is_gone else Severity.REVIEW
            message = f"{site.name} is only in ROCm up to {removed.until}{advice}"
            yield REMOVED_NAME.at(unit, site.start, message, severity=severity, subject=site.name)
    if has_new_api:
        yield from _data_types_as_compute_types(unit, project, compute_types)


def _defines_v2(unit: CUnit, project: Project) -> bool:
    """Whether ROCm 6's hipBLAS is asked for the types that ROCm 7 has."""
    definitions = project.index.declarations("HIPBLAS_V2")
    is_in_a_header = any(each.path in project.index.visible_from(unit) for each in definitions)
    included = project.index.external_headers(project.index.visible_from(unit))
    if not included.isdisjoint(("cublas_v2.h", "cublas.h")):  # whose port defines it
        return True
    return is_in_a_header or "HIPBLAS_V2" in project.definitions(unit.path) or project.shared(_builds_define_v2)


def _builds_define_v2(project: Project) -> bool:
    return any(
        re.search(r"(?m)^[^#\n]*HIPBLAS_V2\b", unit.text) for unit in project.units(Language.MAKE, Language.CMAKE)
    )


def _compute_type_arguments(unit: CUnit) -> list[Span]:
    spans = []
    for call in unit.calls({word for word in unit.words_starting("hipblasGemm") if re.fullmatch(_GEMM_EX, word)}):
        from_the_end = 3 if "WithFlags" in call.name.name else 2
        if len(call.arguments) > from_the_end:
            spans.append(call.arguments[-from_the_end])
    return spans


def _successor(unit: CUnit, site: Site, removed: _Removed, compute_types: list[Span]) -> str:
    """Empty where a new name alone would not keep the meaning."""
    directive = unit.directive_at(site.start)
    stands_for_compute_type = directive and "COMPUTE" in unit.code[directive.line.start : site.start].upper()
    if site.name.startswith(("HIPBLAS_R_", "HIPBLAS_C_")):
        if stands_for_compute_type or any(span.holds(site.start) for span in compute_types):
            return _COMPUTE_TYPES.get(site.name.rpartition("_")[2], "")
    elif site.name == "hipblasDatatype_t" and stands_for_compute_type:
        return "hipblasComputeType_t"
    elif site.name.endswith("Complex") and lexer.character_after(unit.code, site.end) == "(":
        return ""  # the old types were classes, with a constructor
    elif site.name.endswith("Complex") and not unit.words.isdisjoint(("real", "imag")):
        return removed.successor if lexer.character_after(unit.code, site.end) == "*" else ""
    return removed.successor


def _data_types_as_compute_types(unit: CUnit, project: Project, compute_types: list[Span]) -> Iterator[Finding]:
    for span in compute_types:
        argument = syntax_of(unit).expression_over(span)
        if not argument or argument.kind is not Op.NAME or is_for_some_releases(unit, span.start):
            continue
        if any(each.type.name in _DATA_TYPES for each in names_in(unit, project).meanings(argument)):
            message = f"{unit.quote(*span)} is a data type, where hipBLAS now takes a hipblasComputeType_t"
            yield REMOVED_NAME.at(unit, span.start, message, severity=Severity.MANUAL, subject="hipblasGemmEx")
