"""A HIP back end that a code already has beside its CUDA one."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Fact, Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.vendors.back_ends import hip_twin
from porter.vendors.branches import is_two_vendor
from porter.vendors.project import Project

from ._evidence import fact
from ._models import models_in

LANGUAGES = {Language.C, Language.FORTRAN, Language.CMAKE, Language.MAKE}

HAS_HIP_TWIN = Rule(
    "SITE103",
    "has-hip-twin",
    Severity.NOTE,
    why="A file or folder such as `cuda/` or `fft_cuda.cu` has a twin beside it, such as `hip/` or `fft_hip.cpp`, "
    "that holds HIP. It is NVIDIA's back end of a two-vendor code, so porter leaves it alone.",
    before="cudaDeviceSynchronize();",
    by_hand="Switch the HIP back end on. To port the CUDA one all the same, give porter only its folder or files.",
    example_file="src/cuda/sync.cu",
    example_neighbours=(("src/hip/sync.cpp", "hipDeviceSynchronize();"),),
    spares_file=True,
)


def check(unit: Source, project: Project) -> Iterator[Fact | Finding]:
    twin = hip_twin(project, unit.path, project.root)
    if twin and (unit.path in project.nvidia_side or not isinstance(unit, CUnit)):
        yield fact("back-end", "hip", unit, 0, twin)
        yield HAS_HIP_TWIN.at(unit, unit.start, f"left as it is: its HIP twin is {twin}")
    elif isinstance(unit, CUnit):
        offset = unit.derived(models_in, project).get("hip")
        if offset is not None and is_two_vendor(unit, offset):
            yield fact("back-end", "hip", unit, offset)
            yield from _macro_switch(unit, offset)


def _macro_switch(unit: CUnit, offset: int) -> Iterator[Fact]:
    """The project's own macro, as opposed to one that the compiler defines."""
    branches = (branch for each in unit.nesting.around(offset) for branch in each.branches if branch.body.holds(offset))
    for branch in branches:
        test = unit.code[slice(*branch.directive.argument)]
        name = re.search(r"\b(?!_)(?:\w+_)?(?:HIP|ROCM)(?:_\w+)?\b", test)
        if name and "!" not in test and branch.directive.keyword != "ifndef":
            yield fact("macro-switch", "hip", unit, branch.directive.line.start, f"-D{name[0]}")
