"""Gives a program the parts of NVIDIA's Fortran modules that it uses, written on top of hipfort."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from porter.frontends.fortran.editing import module_name_in, replaced
from porter.frontends.fortran.modules import Finder
from porter.frontends.fortran.unit import FortranUnit, Use
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site, words_in
from porter.vendors.fortran_names import api_named, is_vendors
from porter.vendors.project import Project

from . import _wrappers
from ._source import PACK_OF, modules_in_use, vendor_modules
from ._wrappers import entries

MODULE = Rule(
    "FLIB101",
    "fortran-library-module",
    Severity.AUTOMATIC,
    why="Only NVIDIA's compiler has these modules. The support file has modules with the same routines, which "
    "call hipfort, pass on the device addresses of OpenMP's `use_device_addr`, and wait for each call to finish.",
    before="subroutine start(handle)\n  use cublas_v2\n  type(cublasHandle) :: handle\n"
    "  if (cublasCreate(handle) /= CUBLAS_STATUS_SUCCESS) stop\nend",
    after="use porter_cublas_v2",
    example_file="example.f90",
)
MISSING = Rule(
    "FLIB102",
    "not-in-hipfort",
    Severity.MANUAL,
    why="hipfort lacks this module, routine or type, or has it in a form that porter cannot adapt.",
    before="subroutine multiply()\n  use cusparse\nend",
    by_hand="Do what the message says.",
    example_file="example.f90",
)

_FOR_KERNELS = re.compile(r"curandstate\w*|curand_(?:init|uniform|normal|log_normal)\w*")  # the other pack's
_ROUTES = {
    "cusparse": "use hipfort_hipsparse, whose handles and arrays are of type(c_ptr)",
    "cusolverdn": "use hipfort_hipsolver, whose handles and arrays are of type(c_ptr)",
    "cublasxt": "copy the matrices to the device, and call hipfort_hipblas",
    "cufftxt": "call hipfort_hipfft on each GPU, or use heFFTe",
    "cutensor": "call hipTensor through bind(C), or write the contraction as an OpenMP loop",
    "cutensorex": "write matmul as a call to hipfort_hipblas, and the other array intrinsics as OpenMP loops",
    "nccl": "call RCCL, which keeps NCCL's names, through bind(C) interfaces",
    "cudecomp": "it is built on NVIDIA's libraries; use a decomposition library that needs only GPU-aware MPI",
    "nvshmem": "use GPU-aware MPI, or call rocSHMEM through bind(C) interfaces",
    "openacc_cublas": "Fortran kernels cannot call it on AMD; move that code to HIP C++, or call cuBLAS from the host",
}
_ONLY_IN_FORTRAN = re.compile(r"cublas\w+_hpm|cublas_[sdcz][a-z]+")
_PREFIXES = ("cublas", "cufft", "curand", "nvtx")
_ADVICE = "call hipfort's counterpart with type(c_ptr) arguments, or the C library through bind(C)"

TRIGGERS = {*(f"{prefix}*" for prefix in (*_PREFIXES, "porter_")), *_ROUTES}


@cache
def _built_in() -> set[str]:
    """What the support file's sections hold from the start."""
    sections = (Path(__file__).parent / "support" / f"{name}.f90" for name in ("blas_state", "curand", "nvtx"))
    words = (word for path in sections for word in words_in(re.sub("!.*", "", path.read_text("utf-8").lower())))
    return {word for word in words if word.startswith(_PREFIXES)}


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    for use in vendor_modules(unit, project, {*PACK_OF, *_ROUTES}):
        yield from _module(unit, use)
    words = {word for prefix in _PREFIXES for word in unit.words_starting(prefix) if not _FOR_KERNELS.match(word)}
    candidates = words - _built_in() - PACK_OF.keys() if words else words
    modules = project.shared(modules_in_use) if candidates else set()
    for site in unit.sites(candidates) if modules else ():
        if is_vendors(unit, project, site):
            yield from _name(unit, project, site, modules)


def _module(unit: FortranUnit, use: Use) -> Iterator[Finding]:
    start, end = module_name_in(unit, use)
    if route := _ROUTES.get(use.module):
        yield MISSING.at(unit, start, f"AMD has no module {use.module}: {route}", subject=use.module)
    elif pack := PACK_OF.get(use.module):
        name = f"porter_{use.module}"
        edits = [replaced(unit, start, end, name)]
        needs = [f"fortran_libraries/{use.module}"]
        message, severity = f"{use.module} -> {name}", None
        if pack == "curand":
            message, severity = f"{message}; a seed gives other numbers than it did", Severity.REVIEW
        yield MODULE.at(unit, start, message, edits, needs=needs, severity=severity, subject=use.module, library=pack)


def _name(unit: FortranUnit, project: Project, site: Site, modules: set[str]) -> Iterator[Finding]:
    plain = site.name.removesuffix("_v2")
    api = api_named(project, plain)
    pack = api.pack if api else next(prefix for prefix in _PREFIXES if plain.startswith(prefix))
    providers = sorted(module for module in modules if PACK_OF[module] == pack)
    if (entry := entries().get(plain)) and (providers or entry.is_constant):
        needs, edits = _wrappers.needs(entry, providers, site.name != plain), []
        statement = unit.statement_at(site.start)
        if plain.startswith("cufftexec") and statement and re.match(r"(?:module\s+)?procedure\b", statement.code):
            name, need = _wrappers.typed_transform(entry)
            needs, edits = [need], [replaced(unit, site.start, site.end, name)]
        message = f"{entry.name} comes from the support file, through hipfort's {entry.target}"
        yield MODULE.at(unit, site.start, message, edits, needs=needs, subject=entry.name, library=pack)
    elif providers and (api or _ONLY_IN_FORTRAN.fullmatch(plain)) and not _is_external(unit, project, site):
        name = unit.quote(site.start, site.end)
        yield MISSING.at(unit, site.start, f"{name} cannot be ported: {_ADVICE}", subject=name, library=pack)


def _is_external(unit: FortranUnit, project: Project, site: Site) -> bool:
    found = project.shared(Finder).program_unit(site.name, ("subroutine", "function"), unit)
    return found is not None
