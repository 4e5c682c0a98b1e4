"""Math functions whose HIP form is wrong over part of their range."""

from collections.abc import Iterator

from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site
from porter.project.c_names import names_in
from porter.vendors.names import is_gpu_source, uses_cuda
from porter.vendors.project import Project

from ._sides import runs_on_gpu

MATH_RANGE = Rule(
    "MEAN783",
    "math-range",
    Severity.AUTOMATIC,
    why="HIP's `jn` diverges where the order exceeds the argument, its conversions to integers do not clamp, and a "
    "few other functions differ for negative numbers or NaN. The support file has forms that agree with CUDA's.",
    before="__device__ double mode(double r) { return jn(20, r); }",
    after='#include "porter_hip.h"',
    changes_meaning=True,
)

_CONVERSIONS = ("double2int", "double2uint", "double2ll", "double2ull", "float2ll", "float2ull")
_NAMES_BY_SECTION = {
    "bessel_functions": {"jn", "jnf", "yn", "ynf", "cyl_bessel_i1"},
    "saturating_conversions": {
        *(f"__{name}_r{mode}" for name in _CONVERSIONS for mode in "nzdu"),
        *(name + suffix for name in ("lrint", "llrint", "lround", "llround") for suffix in ("", "f")),
    },
    "range_ends": {"__saturatef", "__sad", "ilogb", "ilogbf", "__frsqrt_rn", "__log2f", "tgammaf", "fdivide"},
}
TRIGGERS = set().union(*_NAMES_BY_SECTION.values())


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for section, names in _NAMES_BY_SECTION.items() if is_gpu_source(unit, project) else ():
        site = next((call.name for call in unit.calls(names) if _is_cudas(call.name, unit, project)), None)
        if site and uses_cuda(unit, project):
            message = f"HIP's {site.name} differs from CUDA's over part of its range; porter_hip.h restores CUDA's"
            needs = [f"meanings/{section}"]
            yield MATH_RANGE.at(unit, site.start, message, needs=needs, subject=site.name, library="cuda")


def _is_cudas(site: Site, unit: CUnit, project: Project) -> bool:
    """Whether this may be a call of the device's function: `jn` and `yn` are also common names of variables."""
    use, names = syntax_of(unit).name_at(site), names_in(unit, project)
    if not use or names.meanings(use):
        return False
    return unit.directive_at(site.start) is not None or runs_on_gpu(use, names)
