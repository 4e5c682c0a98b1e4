"""Asynchronous copies of rows and boxes from ordinary host memory."""

from collections.abc import Iterator

from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import uses_cuda, vendor_calls
from porter.vendors.project import Project

PAGEABLE_SOURCE = Rule(
    "MEAN771",
    "pageable-source",
    Severity.AUTOMATIC,
    why="When an asynchronous 2-D or 3-D copy returns, CUDA has read a pageable source, which may then be freed or "
    "filled again. ROCm may read it later. The support file's copy waits if the source is pageable.",
    before="void send(cudaMemcpy3DParms *box, cudaStream_t s) { cudaMemcpy3DAsync(box, s); }",
    after="void send(hipMemcpy3DParms *box, hipStream_t s) { porter_cudaMemcpy3DAsync(box, s); }",
    changes_meaning=True,
)

_SHAPES = ("2DAsync", "2DToArrayAsync", "3DAsync")
_REPLACEMENTS = {
    **{f"{prefix}Memcpy{shape}": f"porter_cudaMemcpy{shape}" for prefix in ("cuda", "hip") for shape in _SHAPES},
    **dict.fromkeys(("cuMemcpy2DAsync", "cuMemcpy2DAsync_v2", "hipMemcpyParam2DAsync"), "porter_cuMemcpy2DAsync"),
    **dict.fromkeys(("cuMemcpy3DAsync", "cuMemcpy3DAsync_v2", "hipDrvMemcpy3DAsync"), "porter_cuMemcpy3DAsync"),
}
_NEEDS = ["runtime/pageable_copies"]
TRIGGERS = {*_REPLACEMENTS, *_REPLACEMENTS.values()}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(set(_REPLACEMENTS.values()))[:1]:
        yield PAGEABLE_SOURCE.at(unit, site.start, f"porter_hip.h supplies {site.name}", needs=_NEEDS)
    for call in vendor_calls(unit, project, _REPLACEMENTS):
        name = call.name.name
        # The project's own overloads are renamed with it, so then every call must be.
        if uses_cuda(unit, project) and (project.index.declares(name) or not _is_from_the_device(unit, call)):
            edit = Edit(call.name.start, call.name.end, _REPLACEMENTS[name])
            message = f"{name} waits on AMD until a pageable source has been read"
            yield PAGEABLE_SOURCE.at(unit, call.name.start, message, [edit], needs=_NEEDS, subject=name, library="cuda")


def _is_from_the_device(unit: CUnit, call: Call) -> bool:
    kinds = ("MemcpyDeviceToHost", "MemcpyDeviceToDevice")
    return any(unit.code[slice(*each)].removeprefix("cuda").removeprefix("hip") in kinds for each in call.arguments)
