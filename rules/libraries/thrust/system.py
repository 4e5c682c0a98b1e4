"""rocThrust keeps Thrust's names, except for those of the CUDA back end."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.namespaces import member_after, missing_member
from porter.vendors.project import Project

GPU_SYSTEM = Rule(
    "THRUST101",
    "thrust-back-end",
    Severity.AUTOMATIC,
    why="rocThrust calls its GPU back end `hip`. A macro names the right one for each vendor.",
    before="void sort(int *x, int n, cudaStream_t s) { thrust::sort(thrust::cuda::par.on(s), x, x + n); }",
    after="void sort(int *x, int n, hipStream_t s) { thrust::sort(thrust::PORTER_THRUST_GPU::par.on(s), x, x + n); }",
)
MISSING = Rule(
    "THRUST102",
    "not-in-rocthrust",
    Severity.MANUAL,
    why="rocThrust follows an earlier release of Thrust, and its back end has other internals.",
    before="thrust::universal_host_pinned_vector<float> staging;",
    by_hand="Do what the message says.",
)

_MACROS = {
    "cuda": "PORTER_THRUST_GPU",
    "cuda_category": "PORTER_THRUST_GPU_CATEGORY",
    "THRUST_DEVICE_SYSTEM_CUDA": "PORTER_THRUST_GPU_SYSTEM",
}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(("thrust", "THRUST_DEVICE_SYSTEM_CUDA")):
        member = member_after(unit, site) if site.name == "thrust" else site
        if member and member.name == "system":
            member = member_after(unit, member)
        if member is None:
            continue
        if member.name in _MACROS:
            yield _for_each_vendor(unit, member)
        elif member.name == "cuda_cub":
            message = "thrust::cuda_cub is internal to Thrust's CUDA back end; use thrust::device or thrust::hip::par"
            yield MISSING.at(unit, member.start, message, subject="thrust::cuda_cub", library="thrust")
        else:
            yield from missing_member(MISSING, unit, project, "thrust", member)


def _for_each_vendor(unit: CUnit, site: Site) -> Finding:
    edits = [Edit(site.start, site.end, _MACROS[site.name])]
    message = f"Thrust's {site.name} -> {_MACROS[site.name]}"
    return GPU_SYSTEM.at(unit, site.start, message, edits, needs=["thrust/system"], library="thrust")
