"""Where a source file first shows each programming model. Comments and strings never count."""

import re
from collections.abc import Iterable, Iterator

from porter.frontends.c.preprocessor import Include
from porter.frontends.c.unit import CUnit
from porter.ir.source import Language, Source
from porter.vendors.catalog import Header
from porter.vendors.names import is_own
from porter.vendors.project import Project

_MODELS_BY_HEADER = (
    r"(?P<hip>hip/|(?:hip|roc)(?:blas|fft|rand|sparse|solver|cub|prim)\b)"
    r"|(?P<sycl>(?:CL|sycl|SYCL)/sycl\.hpp)"
    r"|(?P<opencl>(?:CL|OpenCL)/(?:cl2?|opencl)\.h)"
    r"|(?P<openacc>openacc\.h)"
    r"|(?P<kokkos>Kokkos_\w+\.hpp)"
    r"|(?P<raja>RAJA/)"
)
# The words that call for a closer look, and what the code must then say.
_C_SIGNS = {
    "openacc": ({"acc"}, r"pragma[ \t\\\r\n]+acc\b"),
    "openmp-offload": ({"target"}, r"pragma[ \t]+omp[ \t\\\r\n]+(?:(?:begin[ \t]+)?declare[ \t]+)?target\b"),
    "sycl": ({"sycl"}, r"sycl\s*::\s*\w"),
    "opencl": ({"clCreateKernel", "clEnqueueNDRangeKernel", "clGetPlatformIDs", "clCreateBuffer"}, r"cl[CEG]\w+\s*\("),
    "kokkos": ({"Kokkos", "KOKKOS_LAMBDA"}, r"Kokkos\s*::|KOKKOS_LAMBDA"),
    "raja": ({"RAJA"}, r"RAJA\s*::"),
    "cpp-parallel-algorithms": ({"par", "par_unseq"}, r"execution\s*::\s*par(?:_unseq)?\b"),
}
_C_OPERATORS = {"openacc": r'Pragma\s*\(\s*"\s*acc\b', "openmp-offload": r'Pragma\s*\(\s*"\s*omp\s+target\b'}
_FORTRAN_DIRECTIVES = {
    "openacc": ("acc", r"\$acc[ \t]+[a-z]"),
    "openmp-offload": ("target", r"\$omp[ \t]+(?:declare[ \t]*)?target\b"),
    "cuda-fortran": ("cuf", r"(?:\$cuf[ \t]+kernel|@cuf\b)"),
}
_USE = r"use\b[\s,:]*(?:(?:non_)?intrinsic\s*::\s*)?"
_FORTRAN_SIGNS = {
    "openacc": ({"openacc"}, _USE + r"openacc\b"),
    "cuda-fortran": (
        {"cudafor", "attributes", "device", "managed"},
        _USE + r"cudafor\b|attributes\s*\([\s\w,]*\b(?:global|device)\b|(?:device|managed)\s*(?:,[^\n]*)?::",
    ),
    "hip": ({"hipfort"}, _USE + "hipfort"),
    "do-concurrent": ({"concurrent"}, r"do[\s\d,]+concurrent\s*\("),
}
_KERNEL_WORDS = {"__global__", "threadIdx"}


def models_in(unit: Source, project: Project) -> dict[str, int]:
    """Each model with the offset of a sign of it. Use through `unit.derived`."""
    if unit.language is Language.OPENCL:
        return {"opencl": unit.text.find("kernel")} if unit.words & {"kernel", "__kernel"} else {}
    signs = _in_c(unit, project) if isinstance(unit, CUnit) else _in_fortran(unit)
    return _earliest(signs)


def _earliest(signs: Iterable[tuple[str, int]]) -> dict[str, int]:
    return dict(sorted(signs, reverse=True))


def first_directive(unit: CUnit, model: str) -> int | None:
    """Where a file has a directive of OpenACC or OpenMP offload, and not merely its header."""
    return _earliest(_signs(unit, {model: _C_SIGNS[model]})).get(model)


def kernel_places(unit: CUnit) -> Iterator[int]:
    """Where a file defines or launches a kernel."""
    sites = unit.sites(_KERNEL_WORDS) if not unit.words.isdisjoint(_KERNEL_WORDS) else []
    yield from (site.start for site in sites)
    yield from (each.opening.start for each in (unit.launches if "<<<" in unit.text else ()))


def _in_c(unit: CUnit, project: Project) -> Iterator[tuple[str, int]]:
    found = _earliest([*_signs(unit, _C_SIGNS), *_operators(unit), *_headers(unit, project)])
    for model, names in (("cuda", project.catalog.names), ("hip", project.catalog.targets)):
        if model not in found and (offset := _first_call(unit, project, model, names)) is not None:
            found[model] = offset
    if found.keys().isdisjoint(("cuda", "hip")) and (kernel := next(kernel_places(unit), None)) is not None:
        found["hip" if _is_compiled_as_hip(unit, project) else "cuda"] = kernel
    return iter(found.items())


def _signs(unit: Source, signs: dict[str, tuple[set[str], str]]) -> Iterator[tuple[str, int]]:
    for model, (words, pattern) in signs.items():
        if not unit.words.isdisjoint(words) and (match := re.search(pattern, unit.code)):
            yield model, match.start()


def _operators(unit: CUnit) -> Iterator[tuple[str, int]]:
    for model, pattern in _C_OPERATORS.items() if "_Pragma" in unit.words else ():
        offsets = (match.start() for match in re.finditer(pattern, unit.text))
        yield from ((model, offset) for offset in offsets if unit.code[offset] != " ")


def _headers(unit: CUnit, project: Project) -> Iterator[tuple[str, int]]:
    for include in unit.includes:
        if match := re.match(_MODELS_BY_HEADER, include.header):
            yield str(match.lastgroup), include.span.start
        elif (row := vendors_header(unit, project, include)) and row.pack == "cuda" and row.target != row.name:
            yield "cuda", include.span.start


def vendors_header(unit: CUnit, project: Project, include: Include) -> Header | None:
    row = project.catalog.header(include.header)
    return row if row and not project.index.resolve(unit.path, include.header, include.quoted) else None


def _first_call(unit: CUnit, project: Project, model: str, names: frozenset[str]) -> int | None:
    prefixes = ("hip",) if model == "hip" else ("cuda", "cuLaunch", "cuMem")
    used = [name for name in project.catalog.listed_in(unit) & names if name.startswith(prefixes)]
    sites = (site for site in unit.sites(used) if not unit.is_member(site.start)) if used else ()
    return next((site.start for site in sites if not is_own(unit, project, site)), None)


def _is_compiled_as_hip(unit: CUnit, project: Project) -> bool:
    files = project.index.compiled_with(unit.path) if unit.is_header else project.index.sees(unit.path)
    headers = project.index.external_headers(files)
    return any(path.endswith(".hip") for path in files) or any(header.startswith("hip/") for header in headers)


def _in_fortran(unit: Source) -> Iterator[tuple[str, int]]:
    for model, (word, pattern) in _FORTRAN_DIRECTIVES.items():
        if word in unit.words and (offset := _first_directive(unit, pattern)) is not None:
            yield model, offset
    signs = _signs(unit, _FORTRAN_SIGNS)
    # A port keeps the attributes in comments, which the front end reads as code.
    yield from (each for each in signs if "!@porter" not in unit.text[unit.line_at(each[1]).start : each[1]])


def _first_directive(unit: Source, pattern: str) -> int | None:
    for match in re.finditer(pattern, unit.text, re.IGNORECASE):
        lead = unit.text[unit.line_at(match.start()).start : match.start()]
        if lead.lstrip() == "!" or lead in ("c", "C", "*"):
            return match.start()
    return None
