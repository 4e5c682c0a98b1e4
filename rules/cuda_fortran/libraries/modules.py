"""Gives a program the parts of NVIDIA's Fortran modules that it uses, written on top of hipfort."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.editing import replaced
from porter.frontends.fortran.modules import Finder
from porter.frontends.fortran.unit import FortranUnit, Use
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site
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
    before="subroutine describe()\n  use cudafor\n  type(cudaDeviceProp) :: properties\nend",
    by_hand="Do what the message says.",
    example_file="example.f90",
)

_IN_KERNELS = "Fortran kernels cannot call it on AMD; move that code to HIP C++, or call the library from the host"
_ROUTES = {
    "curand": "use hipfort_hiprand, whose generators and arrays are of type(c_ptr)",
    "cusparse": "use hipfort_hipsparse, whose handles and arrays are of type(c_ptr)",
    "cusolverdn": "use hipfort_hipsolver, whose handles and arrays are of type(c_ptr)",
    "cublasxt": "copy the matrices to the device, and call hipfort_hipblas",
    "cufftxt": "call hipfort_hipfft on each GPU, or use heFFTe",
    "cutensor": "call hipTensor through bind(C), or write the contraction as an OpenMP loop",
    "cutensorex": "write matmul as a call to hipfort_hipblas, and the other array intrinsics as OpenMP loops",
    "nccl": "call RCCL, which keeps NCCL's names, through bind(C) interfaces",
    "cudecomp": "it is built on NVIDIA's libraries; use a decomposition library that needs only GPU-aware MPI",
    "nvshmem": "use GPU-aware MPI, or call rocSHMEM through bind(C) interfaces",
    **dict.fromkeys(("cudadevice", "curand_device", "openacc_curand", "openacc_cublas"), _IN_KERNELS),
}
# What the support file's sections hold from the start.
_BUILT_IN = frozenset(
    "cudageterrorstring cudaevent cuda_stream_kind cuda_count_kind cublashandle cublasinit cublasshutdown "
    "cublasgeterror cublasgethandle nvtxstartrange nvtxendrange".split()
)
_ONLY_IN_FORTRAN = re.compile(r"c_devptr|c_devloc|cudafor[gs]et\w+|cudadeviceprop|cublas\w+_hpm|cublas_[sdcz][a-z]+")
_ADVICE = [
    (r"c_dev.*", "use type(c_ptr) and c_loc inside `target data use_device_addr`"),
    (r"cudafor.*", "OpenMP's kernels cannot be put on a HIP stream; remove the call"),
    (r"cuda(mem|malloc|free|host).*", "use OpenMP's `target` data directives, or hipfort's hipMalloc and hipMemcpy"),
    (r"cuda(get)?deviceprop.*", "use hipfort's hipDeviceGetAttribute"),
    (r".*", "call hipfort's counterpart with type(c_ptr) arguments, or the C library through bind(C)"),
]


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    for use in vendor_modules(unit, project, {*PACK_OF, *_ROUTES}):
        yield from _module(unit, use)
    words = {*unit.words_starting("cu"), *unit.words_starting("c_dev"), *unit.words_starting("nvtx")}
    candidates = words - _BUILT_IN - PACK_OF.keys()
    modules = project.shared(modules_in_use) if candidates else set()
    for site in unit.sites(candidates) if modules else ():
        if is_vendors(unit, project, site):
            yield from _name(unit, project, site, modules)


def _module(unit: FortranUnit, use: Use) -> Iterator[Finding]:
    start = unit.code.index(use.module, use.statement.start + len("use"))
    if route := _ROUTES.get(use.module):
        yield MISSING.at(unit, start, f"AMD has no module {use.module}: {route}", subject=use.module)
    elif pack := PACK_OF.get(use.module):
        name = f"porter_{use.module}"
        edits = [replaced(unit, start, start + len(use.module), name)]
        needs = [f"fortran_libraries/{use.module}"]
        yield MODULE.at(unit, start, f"{use.module} -> {name}", edits, needs=needs, subject=use.module, library=pack)


def _name(unit: FortranUnit, project: Project, site: Site, modules: set[str]) -> Iterator[Finding]:
    plain = site.name.removesuffix("_v2")
    api = api_named(project, plain)
    pack = api.pack if api else "cublas" if plain.startswith("cublas") else "cuda"
    providers = sorted(module for module in modules if PACK_OF[module] == pack)
    if (entry := entries().get(plain)) and (providers or entry.is_constant):
        needs = _wrappers.needs(entry, providers, site.name != plain)
        message = f"{entry.name} comes from the support file, through hipfort's {entry.target}"
        yield MODULE.at(unit, site.start, message, needs=needs, subject=entry.name, library=pack)
    elif providers and (api or _ONLY_IN_FORTRAN.fullmatch(plain)) and not _is_external(unit, project, site):
        advice = next(text for pattern, text in _ADVICE if re.fullmatch(pattern, plain))
        name = unit.quote(site.start, site.end)
        yield MISSING.at(unit, site.start, f"{name} cannot be ported: {advice}", subject=name, library=pack)


def _is_external(unit: FortranUnit, project: Project, site: Site) -> bool:
    found = project.shared(Finder).program_unit(site.name, ("subroutine", "function"), unit)
    return found is not None
