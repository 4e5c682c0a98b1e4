"""Arithmetic on halves and special functions, which CUDA gives the host too and HIP only the device."""

from collections.abc import Iterator

from porter.frontends.c.device_code import in_device_only_code
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import is_gpu_source, uses_cuda, vendor_uses
from porter.vendors.project import Project

_SPECIAL_FUNCTIONS = "sinpi cospi sincospi erfcx erfinv erfcinv normcdfinv".split()
_NAMES_BY_SECTION = {
    "host_halves": {"half", "__half", "half2", "__half2"},
    "host_special_functions": {name + suffix for name in _SPECIAL_FUNCTIONS for suffix in ("", "f")},
}
TRIGGERS = set().union(*_NAMES_BY_SECTION.values())

HOST_FORMS = Rule(
    "NVCC915",
    "host-forms",
    Severity.AUTOMATIC,
    why="CUDA lets host code compute with halves, and call functions such as `erfinv` and `sinpi`. HIP has these on "
    "the device alone. The support file adds them.",
    before="double quantile(double p) { return normcdfinv(p); }",
    after='#include "porter_hip.h"',
)

_HALF_HEADERS = {"cuda_fp16.h", "cublas_v2.h", "cuda_bf16.h", "hip/hip_fp16.h", "hipblas/hipblas.h", "hip/hip_bf16.h"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not is_gpu_source(unit, project) or not uses_cuda(unit, project):
        return
    for section, names in _NAMES_BY_SECTION.items():
        sites = vendor_uses(unit, project, names)
        if sites and section == "host_halves" and not _sees_halves(unit, project):
            continue
        on_host = (site for site in sites if not in_device_only_code(unit, site.start, names_in(unit, project)))
        if site := next(on_host, None):
            message = f"the host gets what CUDA gives it for {site.name}"
            yield HOST_FORMS.at(unit, site.start, message, needs=[f"dialect/{section}"], subject=site.name)


def _sees_halves(unit: CUnit, project: Project) -> bool:
    """`half` is also a common name for a variable."""
    return not _HALF_HEADERS.isdisjoint(project.index.external_headers(project.index.visible_from(unit)))
