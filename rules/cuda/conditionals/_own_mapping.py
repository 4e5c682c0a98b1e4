"""Tells code that already builds for AMD through its own `#define cudaMalloc hipMalloc`."""

from porter.frontends.c.unit import CUnit
from porter.vendors.project import Project

_ALWAYS_MAPPED = ("cudaMalloc", "cudaError_t", "cudaStream_t", "cudaSuccess")


def maps_cuda_itself(unit: CUnit, project: Project) -> bool:
    """Its authors have then seen, and may rely on, what its tests of NVIDIA's macros come to on AMD."""
    return unit.derived(_sees_mapping, project)


def _sees_mapping(unit: CUnit, project: Project) -> bool:
    mappings = project.shared(_mapping_headers)
    return bool(mappings) and not mappings.isdisjoint(project.index.compiled_with(unit.path))


def _mapping_headers(project: Project) -> set[str]:
    macros = (each for name in _ALWAYS_MAPPED for each in project.index.declarations(name) if each.kind == "macro")
    return {each.path for each in macros if "hip" + each.name[4:] in project.unit(each.path).words}
