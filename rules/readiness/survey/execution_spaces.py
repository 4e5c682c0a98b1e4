"""Kokkos and RAJA code that names their CUDA back end."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.branches import not_taken_on_amd
from porter.vendors.project import Project

LANGUAGES = {Language.C}
TRIGGERS = {"Kokkos", "RAJA"}

CUDA_SPACE = Rule(
    "SITE106",
    "cuda-execution-space",
    Severity.MANUAL,
    why="Kokkos and RAJA run on AMD's GPUs, but a build for them has no CUDA spaces or policies.",
    before="Kokkos::View<double *, Kokkos::CudaSpace> field;",
    by_hand="Use Kokkos::DefaultExecutionSpace and its memory_space, or choose by KOKKOS_ENABLE_HIP. In RAJA, add "
    "the hip_* policy of the same name under RAJA_ENABLE_HIP.",
    example_file="example.cpp",
)

_FOR_CUDA = r"Kokkos::Cuda\w*|RAJA::(?:cuda_\w+|(?:statement::|resources::)Cuda\w*)"
_FOR_HIP = r"Kokkos::(?:Experimental::)?HIP|RAJA::(?:hip_|\w+::Hip)"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    uses = list(re.finditer(_FOR_CUDA, unit.seen_code)) if "::Cuda" in unit.text or "::cuda_" in unit.text else []
    if not uses or re.search(_FOR_HIP, unit.code):
        return
    guarded = not_taken_on_amd(unit.conditionals, unit.code)
    for use in uses:
        if not any(body.holds(use.start()) for body in guarded):
            twin = use[0].replace("UVM", "Managed").replace("Kokkos::Cuda", "Kokkos::HIP")
            twin = twin.replace("::Cuda", "::Hip").replace("::cuda_", "::hip_")
            yield CUDA_SPACE.at(unit, use.start(), f"{use[0]} is for NVIDIA; AMD's is {twin}", subject=use[0])
