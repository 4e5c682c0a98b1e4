"""Ports the legacy API, whose functions have the current API's names but no handle."""

from collections.abc import Iterator
from string import ascii_lowercase

from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.legacy_blas import Routine, legacy_routines
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

LEGACY_CALL = Rule(
    "BLAS101",
    "legacy-cublas",
    Severity.AUTOMATIC,
    why="cublas.h takes letters and scalars by value, returns results, and keeps its handle to itself. "
    "hipBLAS has only the API with handles, so a macro in the support file converts the arguments.",
    before="#include <cublas.h>\nfloat norm(int n, const float *x) { return cublasSnrm2(n, x, 1); }",
    after="float norm(int n, const float *x) { return porter_cublasSnrm2(n, x, 1); }",
    changes_meaning=True,
)
NOT_A_CALL = Rule(
    "BLAS102",
    "legacy-cublas-pointer",
    Severity.MANUAL,
    why="A legacy cuBLAS function is used as a value, and hipBLAS has no function of that type.",
    before="#include <cublas.h>\nfloat (*norm)(int, const float *, int) = cublasSnrm2;",
    by_hand="Point to a function of your own that calls it, then run `porter apply` again.",
)

_LETTERS = {
    "hipblasOperation_t": "porter_blas_operation",
    "hipblasFillMode_t": "porter_blas_fill",
    "hipblasSideMode_t": "porter_blas_side",
    "hipblasDiagType_t": "porter_blas_diagonal",
}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    routines = legacy_routines()
    for site in vendor_uses(unit, project, routines):
        call, routine = unit.call_at(site), routines[site.name]
        if not _is_legacy(unit, project, call, routine):
            continue
        if call or unit.directive_at(site.start):
            edits = [Edit(site.start, site.end, f"porter_{site.name}")]
            needs = [f"cublas/legacy_routines:{_macro(site.name, routine)}"]
            message = f"{site.name} of the legacy API, through a handle that the support file keeps"
            yield LEGACY_CALL.at(unit, site.start, message, edits, needs=needs, subject=site.name, library="cublas")
        else:
            message = f"hipBLAS has no function of the legacy {site.name}'s type; wrap a call to it"
            yield NOT_A_CALL.at(
                unit,
                site.start,
                message,
                [Edit.keep(site)],
                needs=["cublas/legacy"],
                subject=site.name,
                library="cublas",
            )


def _is_legacy(unit: CUnit, project: Project, call: Call | None, routine: Routine) -> bool:
    """The current form always has more arguments. Where they cannot be counted, the header decides."""
    headers = unit.derived(_headers_seen, project)
    if "cublas_v2.h" in headers and "cublas.h" not in headers:
        return False
    # With too few for either form, a macro among them must give several.
    if call and not unit.forwards_arguments(call) and len(call.arguments) >= len(routine.parameters):
        return len(call.arguments) == len(routine.parameters)
    # After a first run the header is hipBLAS's, and the support file tells of the legacy API.
    return "cublas.h" in headers or project.support.provides("cublas/legacy")


def _headers_seen(unit: CUnit, project: Project) -> set[str]:
    return project.index.external_headers(project.index.compiled_with(unit.path))


def _macro(name: str, routine: Routine) -> str:
    parameters = ascii_lowercase[: len(routine.parameters)]
    arguments = [_converted(*each) for each in zip(parameters, routine.parameters, strict=True)]
    if name.endswith("trmm"):
        arguments[-2:] = [f"PORTER_BLAS_IN_PLACE({', '.join(arguments[-2:])})"]
    opening = f"PORTER_BLAS_RESULT({routine.result}, " if routine.result else "PORTER_BLAS_CALL("
    body = ", ".join([name.removeprefix("cublas"), *arguments])
    return f"#define porter_{name}({', '.join(parameters)}) {opening}{body})"


def _converted(parameter: str, type_name: str) -> str:
    if type_name in _LETTERS:
        return f"{_LETTERS[type_name]}({parameter})"
    return f"PORTER_BLAS_SCALAR({type_name}, {parameter})" if type_name else parameter
