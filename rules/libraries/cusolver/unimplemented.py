"""Functions that hipSOLVER declares, and that only return NOT_SUPPORTED on AMD."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

UNIMPLEMENTED = Rule(
    "SOLV101",
    "solver-not-implemented",
    Severity.MANUAL,
    why="hipSOLVER has these functions for its NVIDIA back end. On AMD they compile, do nothing, and return "
    "HIPSOLVER_STATUS_NOT_SUPPORTED.",
    before="void refactor(cusolverRfHandle_t handle) { cusolverRfBatchRefactor(handle); }",
    by_hand="Do as the message says, or keep the call for NVIDIA under `#ifdef __HIP_PLATFORM_NVIDIA__`.",
)

_BATCHED = ("SetupHost", "Analyze", "ResetValues", "ZeroPivot", "Refactor", "Solve")
_SETTINGS = ("DnSetAdvOptions", "RfSetAlgs", "RfSetMatrixFormat", "RfSetNumericProperties", "RfSetResetValuesFastMode")
_ADVICE = {
    **{f"RfBatch{name}": "refactorize one matrix at a time" for name in _BATCHED},
    **dict.fromkeys(_SETTINGS, "remove the call if the default suits the program"),
}
TRIGGERS = {prefix + name for prefix in ("cusolver", "hipsolver") for name in _ADVICE}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in vendor_uses(unit, project, TRIGGERS):
        name = site.name.partition("solver")[2]
        message = f"hipsolver{name} returns NOT_SUPPORTED on AMD; {_ADVICE[name]}"
        yield UNIMPLEMENTED.at(unit, site.start, message, subject=f"cusolver{name}", library="cusolver")
