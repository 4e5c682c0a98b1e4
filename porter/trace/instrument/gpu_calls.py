"""Tells which of CUDA's and HIP's functions a trace records, also behind a project's own names for them."""

import re
from typing import NamedTuple

from porter.frontends.c.unit import CUnit
from porter.ir.source import Language
from porter.vendors.project import Project

# These have their names without `cuda` or `hip`.
ALLOCATORS = frozenset("Malloc MallocManaged MallocAsync MallocPitch MallocHost HostAlloc HostMalloc".split())
COPIES = frozenset(f"Memcpy{way}{wait}" for way in ("", "ToSymbol", "FromSymbol") for wait in ("", "Async"))
_LAUNCHES = frozenset(
    "LaunchKernelGGL LaunchKernel LaunchKernelEx LaunchKernelExC LaunchCooperativeKernel GraphLaunch".split()
)
_CAPTURES = frozenset({"StreamBeginCapture", "StreamBeginCaptureToGraph", "StreamEndCapture"})
_RUNTIME = ALLOCATORS | COPIES | _LAUNCHES | _CAPTURES

# Each library fills its work space in its own way.
SCRATCH = re.compile(r"(?i)work|scratch|te?mp_?storage|buffer_?(?:\d|ext)|\bd_?buffer\b")

_VENDOR = re.compile(r"(?:porter_)?(?:cuda|hip)(?=[A-Z])(\w+)")
_LIBRARY = re.compile(r"(?:porter_)?(?:(?:cu|hip)((?:blas|fft|sparse|solver|rand)[A-Z]\w*?)|(nccl\w+?))(?:_v2)?")
_COMPUTES_NOTHING = re.compile(
    r"Create|Destroy|Set|Get|Plan|Init|Estimate|Free|Alloc|Logger|Xerbla|Shutdown|Comm|Group|Params|"
    r"(?i:buffersize|analysis|preprocess)|Seeds|^nccl(?!All|Reduce|Br?o?a?d?cast)"
)


class Callee(NamedTuple):
    name: str  # the same for both vendors
    is_library: bool = False


def callees_in(unit: CUnit, project: Project) -> dict[str, Callee]:
    aliases = project.shared(_aliases)
    starts = ("cu", "hip", "nccl", "porter_")
    words = {word for start in starts for word in unit.words_starting(start)}
    found = {word: callee for word in words if (callee := _callee(word, project))}
    return found | {word: aliases[word] for word in unit.words & aliases.keys()}


def _callee(word: str, project: Project) -> Callee | None:
    if (runtime := _VENDOR.fullmatch(word)) and runtime[1] in _RUNTIME:
        return Callee(runtime[1])
    if library := _LIBRARY.fullmatch(word):
        name = library[1] or library[2]
        api = project.catalog.api(word) or project.catalog.api("cu" + name)
        is_function = api.kind != "type" if api else word in project.catalog.targets
        if is_function and not _COMPUTES_NOTHING.search(name):
            return Callee(name, is_library=True)
    return None


def _aliases(project: Project) -> dict[str, Callee]:
    """As in `#define gpuMalloc cudaMalloc`."""
    bodies = project.shared(macro_bodies).items()
    return {name: callee for name, texts in bodies for text in texts if (callee := _callee(text, project))}


def macro_bodies(project: Project) -> dict[str, list[str]]:
    """The text of each definition of each macro in the tree."""
    found: dict[str, list[str]] = {}
    for definitions in project.digests(project.paths(Language.C), _definitions):
        for name, body in definitions:
            found.setdefault(name, []).append(body)
    return found


def _definitions(unit: CUnit) -> list[tuple[str, str]]:
    return [(macro.name, unit.code[slice(*macro.body)].strip()) for macro in unit.macros]
