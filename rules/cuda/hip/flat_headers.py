"""Includes ROCm's headers from their libraries' folders."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.project import Project

from ._releases import is_for_some_releases

_HEADERS_BY_FOLDER = {
    "hipblas": "hipblas.h",
    "hipcub": "hipcub.hpp",
    "hipfft": "hipfft.h hipfftXt.h",
    "hiprand": "hiprand.h hiprand.hpp hiprand_kernel.h hiprand_mtgp32_host.h",
    "hipsolver": "hipsolver.h",
    "hipsparse": "hipsparse.h",
    "rccl": "rccl.h",
    "rocalution": "rocalution.hpp",
    "rocblas": "rocblas.h",
    "rocfft": "rocfft.h",
    "rocprim": "rocprim.hpp",
    "rocrand": "rocrand.h rocrand.hpp rocrand_kernel.h",
    "rocsolver": "rocsolver.h",
    "rocsparse": "rocsparse.h",
    "roctracer": "roctracer.h roctracer_ext.h roctracer_hip.h roctracer_roctx.h roctx.h",
}
_IN_FOLDER = {name: f"{folder}/{name}" for folder, names in _HEADERS_BY_FOLDER.items() for name in names.split()}
_REMOVED_FOLDERS = {"hip/hcc_detail/": "hip/amd_detail/", "hip/nvcc_detail/": "hip/nvidia_detail/"}

LANGUAGES = {Language.C}
TRIGGERS = {*(name.partition(".")[0] for name in _IN_FOLDER), "hcc_detail", "nvcc_detail"}

FLAT_HEADER = Rule(
    "HIP701",
    "flat-header",
    Severity.AUTOMATIC,
    why="Since ROCm 6.0 each library's headers lie only in a folder of its own, and HIP's hcc_detail and nvcc_detail "
    "folders are gone.",
    before="#include <hipblas.h>",
    after="#include <hipblas/hipblas.h>",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    included = {include.header for include in unit.includes}
    for include in unit.includes:
        header, offset = include.header, include.span.start
        old_folder = next(filter(header.startswith, _REMOVED_FOLDERS), "")
        if not (old_folder or header in _IN_FOLDER) or unit.is_unseen(offset) or is_for_some_releases(unit, offset):
            continue
        if project.index.resolve(unit.path, header, include.quoted):
            continue
        if old_folder:
            message = f"ROCm 6 has no {old_folder}; include the public header, or see {_REMOVED_FOLDERS[old_folder]}"
            yield FLAT_HEADER.at(unit, offset, message, severity=Severity.MANUAL, subject=header)
        elif _IN_FOLDER[header] not in included or not unit.nesting.around(offset):
            edit = Edit(*include.span, _IN_FOLDER[header])
            yield FLAT_HEADER.at(unit, offset, f"{header} -> {edit.text}", [edit], subject=header)
