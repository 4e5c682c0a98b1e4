"""Kernels and offload directives that meet in one translation unit."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Span
from porter.sites.models import MODELS
from porter.vendors.branches import untaken_bodies
from porter.vendors.project import Project

from ._models import first_directive, kernel_places, models_in

LANGUAGES = {Language.C}
TRIGGERS = {"omp", "acc"}

MIXED_UNIT = Rule(
    "SITE102",
    "hip-and-offload-in-one-unit",
    Severity.MANUAL,
    why="Cray's and AMD's compilers build a unit either as HIP or with OpenMP offload, never as both. "
    "Host OpenMP beside HIP is fine, and so are calls of the HIP runtime beside target regions.",
    before="__global__ void fill(float *x) { x[threadIdx.x] = 1; }\n"
    "void scale(float *x, int n) {\n"
    "#pragma omp target teams distribute parallel for is_device_ptr(x)\n"
    "  for (int i = 0; i < n; i++) x[i] *= 2;\n"
    "}",
    by_hand="Move the kernels and their launches to a file of their own, behind plain functions. Compile that as "
    "HIP and the rest with -fopenmp, and link the two.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for model in () if project.site.hip_with_openmp else ("openmp-offload", "openacc"):
        offset = first_directive(unit, model) if model in unit.derived(models_in, project) else None
        if offset is not None and (partner := _kernels_beside(unit, project, offset)):
            becomes = " (OpenMP offload after the port)" if model == "openacc" else ""
            message = f"{MODELS[model].title}{becomes} cannot share a unit with {partner}: split them into two files"
            yield MIXED_UNIT.at(unit, offset, message)


def _kernels_beside(unit: CUnit, project: Project, offset: int) -> str | None:
    branches = _branches_around(unit, offset)
    dead = untaken_bodies(unit.conditionals, unit.code, lambda _: None)  # the likes of `#if 0`
    live = (each for each in kernel_places(unit) if not any(body.holds(each) for body in dead))
    if (kernel := next(live, None)) is not None:
        others = _branches_around(unit, kernel)
        together = branches <= others or others <= branches
        return f"the kernel code at line {unit.locate(kernel)[0]}" if together else None
    if branches:
        return None
    units = sorted(path for path in project.index.seen_by(unit.path) if path.endswith((".cu", ".hip")))
    return f"the HIP code of {units[0]}" if units else None


def _branches_around(unit: CUnit, offset: int) -> set[Span]:
    """Without a header's include guard."""
    around = [each for conditional in unit.conditionals for each in conditional.branches if each.body.holds(offset)]
    is_guarded = unit.is_header and around and around[0].directive == unit.directives[0]
    return {branch.body for branch in around[bool(is_guarded and around[0].directive.keyword == "ifndef") :]}
