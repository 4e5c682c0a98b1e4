"""CUDA code for which a two-vendor code's HIP build has nothing."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors import branches as vendor_branches
from porter.vendors.branch_contents import count_within
from porter.vendors.branches import is_two_vendor
from porter.vendors.project import Project
from porter.vendors.switches import is_nvidia_side, known_about

LANGUAGES = {Language.C}

BACK_END_GAP = Rule(
    "SITE105",
    "no-hip-branch",
    Severity.REVIEW,
    why="The code, or its framework, has another macro for HIP, so this one stands for NVIDIA, and porter leaves the "
    "block alone. But this block has no branch for HIP, so the HIP build does without it.",
    before="#ifdef USE_CUDA\ncudaDeviceSynchronize();\n#endif",
    by_hand="If the HIP build needs the block too, add a branch for it. If not, mark it `porter: ignore[SITE105]`.",
    example_file="example.cpp",
    example_neighbours=(("gpu.h", "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#elif defined(USE_CUDA)\n#endif\n"),),
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if is_nvidia_side(unit) or unit.words.isdisjoint(known_about(unit).switches.of_vendors):
        return
    names = [name for name in unit.words & project.catalog.names if name.startswith("cu")]
    uses = [site.start for site in unit.sites({*names, "__global__"}, unit.code) if not unit.directive_at(site.start)]
    for conditional in unit.conditionals:
        tested = (
            set().union(*vendor_branches.names_tested(conditional, unit.code)) & known_about(unit).switches.of_vendors
        )
        start = conditional.span.start
        if tested and not is_two_vendor(unit, start) and not unit.is_unseen(start):
            closed = vendor_branches.not_taken_on_amd([conditional], unit.code)
            if count_within(uses, closed):
                yield BACK_END_GAP.at(unit, start, f"the HIP build skips the CUDA code under {min(tested)}")
