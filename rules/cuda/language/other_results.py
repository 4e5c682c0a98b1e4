"""Functions that HIP has under the same name, and that give other results."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import uses_cuda, vendor_uses
from porter.vendors.project import Project

OTHER_RESULTS = Rule(
    "NVCC120",
    "other-results",
    Severity.AUTOMATIC,
    why="HIP's function compiles and computes something else: `__popc` and `__ffs` are unsigned, `__half2int_rn` "
    "truncates, `__hadd` on integers gives 0 or 1, and `cuCabsf` overflows. The support file has CUDA's.",
    before="__device__ float agreement(unsigned a, unsigned b) { return 32 - 2 * __popc(a ^ b); }",
    after='#include "porter_hip.h"',
    changes_meaning=True,
)

_INTEGERS = ("short", "ushort", "int", "uint", "ll", "ull")
_NAMES_BY_SECTION = {
    "integer_results": {"__popc", "__popcll", "__ffs", "__ffsll", "__umul24"},
    "integer_averages": {"__hadd", "__rhadd", "__uhadd", "__urhadd"},
    "half_rounding": {
        *(f"__half2{name}_r{mode}" for name in _INTEGERS for mode in "nzdu"),
        *(f"__{name}2half_r{mode}" for name in _INTEGERS for mode in "zdu"),
        *("__hisinf", "__hne"),
    },
    "bfloat16_bits": {
        *("__ushort_as_bfloat16", "__short_as_bfloat16", "__bfloat16_as_ushort", "__bfloat16_as_short"),
        *(f"CUDART_{name}_BF16" for name in "INF NAN MIN_DENORM MAX_NORMAL NEG_ZERO ONE".split()),
    },
    "complex_range": {"cuCabsf", "cuCabs", "cuCdivf", "cuCdiv"},
}
TRIGGERS = set().union(*_NAMES_BY_SECTION.values())


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for section, names in _NAMES_BY_SECTION.items():
        for site in vendor_uses(unit, project, names)[:1] if uses_cuda(unit, project) else ():
            message = f"{site.name} gives other results in HIP; porter_hip.h restores CUDA's"
            needs = [f"dialect/{section}"]
            yield OTHER_RESULTS.at(unit, site.start, message, needs=needs, subject=site.name, library="cuda")
