"""CUDA's `__align__` in code that the host's compiler meets."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import host_source, seen_by_c, sees_library, uses_cuda
from porter.vendors.project import Project

TRIGGERS = {"__align__"}

ALIGN_MACRO = Rule(
    "NVCC792",
    "align-macro",
    Severity.AUTOMATIC,
    why="CUDA's headers define `__align__` for every compiler. HIP's define it only for the GPU's.",
    before="#include <vector_types.h>\nstruct __align__(16) Ray { float3 from; float length; };",
    after='#include "porter_hip.h"',
    example_file="example.cpp",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS)[:1] if host_source(unit, project) or seen_by_c(unit, project) else ():
        is_cudas = sees_library(project, project.index.compiled_with(unit.path), "cuda")
        if is_cudas and not project.index.declares("__align__") and uses_cuda(unit, project):
            message = "porter_hip.h gives __align__ to the host's compiler"
            yield ALIGN_MACRO.at(unit, site.start, message, needs=["vectors/host_alignment"], subject="__align__")
