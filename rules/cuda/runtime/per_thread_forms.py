"""Forms of calls that HIP loses when each thread has its own default stream."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

_FUNCTIONS = "MemcpyAsync Memcpy2DAsync Memcpy2DToArrayAsync Memcpy2DFromArrayAsync MemsetAsync Memset2DAsync"
_FUNCTIONS += " Memset3DAsync MemcpyToSymbol MemcpyFromSymbol MemcpyToSymbolAsync MemcpyFromSymbolAsync"
_FUNCTIONS += " LaunchCooperativeKernel"
TRIGGERS = {prefix + name for prefix in ("cuda", "hip") for name in _FUNCTIONS.split()}

PER_THREAD_FORMS = Rule(
    "MEAN789",
    "per-thread-forms",
    Severity.AUTOMATIC,
    why="With a default stream for each thread, HIP's copies need the stream spelled out, and take a symbol's value "
    "for its address. The support file restores CUDA's forms.",
    before="__constant__ float *table;\nvoid set(float *p) { cudaMemcpyToSymbol(table, &p, sizeof p); }",
    after='#include "porter_hip.h"',
    example_neighbours=(("build.sh", "nvcc --default-stream per-thread -c example.cu\n"),),
    changes_meaning=True,
)

_MACRO = "CUDA_API_PER_THREAD_DEFAULT_STREAM"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS)[:1] if project.shared(_has_per_thread_streams) and uses_cuda(unit, project) else ():
        message = f"{site.name} keeps CUDA's forms with a default stream for each thread"
        needs = ["runtime/per_thread_forms"]
        yield PER_THREAD_FORMS.at(unit, site.start, message, needs=needs, subject=site.name, library="cuda")


def _has_per_thread_streams(project: Project) -> bool:
    builds = project.units(Language.MAKE, Language.CMAKE, Language.BUILD, Language.SCRIPT)
    is_asked_for = (
        ("default-stream" in unit.text and "per-thread" in unit.text) or _MACRO in unit.text for unit in builds
    )
    return bool(project.index.paths_with({_MACRO})) or any(is_asked_for)
