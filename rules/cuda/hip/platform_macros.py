"""The macros that told HIP's platforms apart, and the wavefront's size, in older releases."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Source
from porter.vendors.gpu_presence import may_have_kernels
from porter.vendors.project import Project

from ._releases import is_for_some_releases

_SUCCESSORS = {"__HIP_PLATFORM_HCC__": "__HIP_PLATFORM_AMD__", "__HIP_PLATFORM_NVCC__": "__HIP_PLATFORM_NVIDIA__"}
_WAVEFRONT_SIZES = ("__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__")

TRIGGERS = {*_SUCCESSORS, *_WAVEFRONT_SIZES, *(f"D{name}" for name in _SUCCESSORS)}

OLD_PLATFORM = Rule(
    "HIP702",
    "old-platform-macro",
    Severity.AUTOMATIC,
    why="Since ROCm 6.0 HIP neither defines nor reads __HIP_PLATFORM_HCC__ and __HIP_PLATFORM_NVCC__, so a test of "
    "one takes the other vendor's branch in silence.",
    before="#ifdef __HIP_PLATFORM_HCC__\nconst int lanes = 64;\n#endif",
    after="#ifdef __HIP_PLATFORM_AMD__",
    changes_meaning=True,
)
WAVEFRONT_MACRO = Rule(
    "HIP703",
    "wavefront-size-macro",
    Severity.REVIEW,
    why="ROCm 6.3 deprecates this macro, and later compilers drop it. In an #if it then counts as 0 in silence.",
    before="#include <hip/hip_runtime.h>\n__device__ int lanes() { return __AMDGCN_WAVEFRONT_SIZE; }",
    by_hand="Use warpSize where no constant is needed, or else a constant of your own: 64 where __GFX9__ is defined.",
)


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if not project.shared(may_have_kernels):
        return
    if isinstance(unit, CUnit):
        yield from _in_source(unit)
        yield from _wavefront_sizes(unit)
        return
    for option in re.finditer(rf"(?m)^[^#\n]*?(?:-D|\b)({'|'.join(_SUCCESSORS)})\b", unit.text):
        if _SUCCESSORS[option[1]] not in unit.text:
            yield _renamed(unit, option.start(1), option[1])


def _in_source(unit: CUnit) -> Iterator[Finding]:
    """A conditional that also names the successor serves old and new releases, and so does a file that defines it."""
    defined = {macro.name for macro in unit.macros}
    for site in unit.sites(_SUCCESSORS):
        successor, directive = _SUCCESSORS[site.name], unit.directive_at(site.start)
        tests = [branch.directive for each in unit.nesting.around(site.start) for branch in each.branches]
        serves_both = successor in defined or any(successor in unit.code[slice(*each.argument)] for each in tests)
        if directive and not serves_both and not is_for_some_releases(unit, site.start):
            yield _renamed(unit, site.start, site.name)


def _renamed(unit: Source, offset: int, name: str) -> Finding:
    edit = Edit(offset, offset + len(name), _SUCCESSORS[name])
    return OLD_PLATFORM.at(unit, offset, f"{name} -> {edit.text}", [edit], subject=name)


def _wavefront_sizes(unit: CUnit) -> Iterator[Finding]:
    asks_whether_defined = re.search(rf"(?:defined|ifn?def)\W+{_WAVEFRONT_SIZES[0]}", unit.code)
    for site in [] if asks_whether_defined else unit.uses(_WAVEFRONT_SIZES):
        if not is_for_some_releases(unit, site.start):
            message = f"{site.name} is deprecated since ROCm 6.3, and later compilers drop it"
            yield WAVEFRONT_MACRO.at(unit, site.start, message, subject=site.name)
