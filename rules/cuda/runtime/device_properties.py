"""Properties of a device that mean something else in ROCm."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.names import uses_cuda, vendor_uses
from porter.vendors.project import Project

DEVICE_PROPERTY = Rule(
    "MEAN773",
    "device-property",
    Severity.AUTOMATIC,
    why="ROCm reports the whole GPU's shared memory as one multiprocessor's, counts only the largest blocks that one "
    "holds, and leaves `unifiedAddressing` and `maxTexture2DLinear` at zero. The support file's query corrects them.",
    before="size_t room(cudaDeviceProp p) { cudaGetDeviceProperties(&p, 0); return p.sharedMemPerMultiprocessor; }",
    after="size_t room(hipDeviceProp_t p) { porter_cudaGetDeviceProperties(&p, 0); "
    "return p.sharedMemPerMultiprocessor; }",
    by_hand="For an attribute, or properties that come from outside the tree, do what the message says.",
    changes_meaning=True,
)

_ADVICE = {
    "sharedMemPerMultiprocessor": "is the whole GPU's on AMD: read maxSharedMemoryPerMultiProcessor there",
    "maxBlocksPerMultiProcessor": "counts blocks of 1,024 threads on AMD: use the occupancy functions",
    "unifiedAddressing": "is 0 on most AMD GPUs, though all of them have unified addresses: drop the test there",
    "maxTexture2DLinear": "is 0 on AMD: read maxTexture2D there",
}
_QUERIES = {"cudaGetDeviceProperties", "hipGetDeviceProperties"}
_CORRECTED = "porter_cudaGetDeviceProperties"
_ATTRIBUTES = {"cudaDevAttrMaxBlocksPerMultiprocessor", "CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR"}
TRIGGERS = {*_ADVICE, *_ATTRIBUTES, *_QUERIES, _CORRECTED}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    queries = vendor_uses(unit, project, _QUERIES) if uses_cuda(unit, project) and project.shared(_is_needed) else []
    for site in (*queries, *unit.uses({_CORRECTED})[:1]):
        edits = [Edit(site.start, site.end, _CORRECTED)] if site.name in _QUERIES else []
        message = "the properties that this tree reads get CUDA's meaning"
        needs = ["runtime/device_properties"]
        yield DEVICE_PROPERTY.at(unit, site.start, message, edits, needs=needs, subject=site.name, library="cuda")
    for site in vendor_uses(unit, project, _ATTRIBUTES):
        message = f"{site.name} {_ADVICE['maxBlocksPerMultiProcessor']}"
        yield DEVICE_PROPERTY.at(unit, site.start, message, severity=Severity.REVIEW, subject=site.name)
    reads = _properties_read(unit)
    if reads and uses_cuda(unit, project) and not project.index.paths_with({*_QUERIES, _CORRECTED}):
        for site in reads:
            message = f"{site.name} {_ADVICE[site.name]}"
            yield DEVICE_PROPERTY.at(unit, site.start, message, severity=Severity.REVIEW, subject=site.name)


def _properties_read(unit: CUnit) -> list[Site]:
    return [site for site in unit.sites(unit.words & _ADVICE.keys(), unit.seen_code) if unit.is_member(site.start)]


def _is_needed(project: Project) -> bool:
    return any(project.digests(project.index.paths_with(_ADVICE), _properties_read))
