"""BLAS's own names, which NVIDIA's cublas module overloads for data on the device."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.editing import replaced
from porter.frontends.fortran.sentinels import find_pragmas
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Span
from porter.vendors.fortran_names import is_vendors
from porter.vendors.legacy_blas import legacy_routines
from porter.vendors.project import Project

from . import _wrappers
from ._source import modules_in_use, vendor_modules

DEVICE_BLAS = Rule(
    "FLIB103",
    "blas-on-device-data",
    Severity.AUTOMATIC,
    why="With NVIDIA's cublas module, a BLAS name means cuBLAS wherever the arguments are on the device. Any "
    "other compiler would hand the device addresses to the host's BLAS.",
    before="subroutine halve(n, x)\n  use cublas\n  real :: x(n)\n  !$acc host_data use_device(x)\n"
    "  call sscal(n, 0.5, x, 1)\n  !$acc end host_data\nend",
    after="call cublasSscal(n, 0.5, x, 1)",
    example_file="example.f90",
    changes_meaning=True,
)


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    if "cublas" not in project.shared(modules_in_use):
        return
    regions = [*_device_regions(unit, "acc", "host_data"), *_device_regions(unit, "omp", r"target\s*data")]
    uses_module = any(vendor_modules(unit, project, {"cublas"}))
    names = {name.removeprefix("cublas").lower(): name for name in legacy_routines()}
    for site in unit.sites(names):
        if not is_vendors(unit, project, site):
            continue
        name = names[site.name]
        on_device = any(region.holds(site.start) for region in regions)
        if on_device and (entry := _wrappers.entries().get(name.lower())):
            edits, needs = [replaced(unit, site.start, site.end, name)], _wrappers.needs(entry, ["cublas"], False)
            message = f"{site.name} on device data -> {name}"
            yield DEVICE_BLAS.at(unit, site.start, message, edits, needs=needs, subject=name, library="cublas")
            continue
        if on_device:
            message = f"hipfort has no sound interface for {site.name}; call hipBLAS's through bind(C)"
        elif uses_module and legacy_routines()[name].result:
            message = f"the cublas module declared the host's function {site.name}; declare its type here"
        else:
            continue
        yield DEVICE_BLAS.at(unit, site.start, message, severity=Severity.MANUAL, subject=name, library="cublas")


def _device_regions(unit: FortranUnit, sentinel: str, directive: str) -> Iterator[Span]:
    """Where names stand for addresses on the device."""
    openings = []
    for pragma in find_pragmas(unit, sentinel):
        if re.match(directive, pragma.text.lower()):
            openings.append(pragma)
        elif re.match(rf"end\s*{directive}", pragma.text.lower()) and openings:
            opening = openings.pop()
            if "use_device" in opening.text.lower():
                yield Span(opening.offset, pragma.offset)
