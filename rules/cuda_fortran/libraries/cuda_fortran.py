"""CUDA Fortran's own syntax, which no compiler for AMD GPUs accepts."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.sentinels import find_pragmas
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.fortran_branches import is_nvidia_only
from porter.vendors.project import Project

CUDA_FORTRAN = Rule(
    "FLIB107",
    "cuda-fortran",
    Severity.MANUAL,
    why="CUDA Fortran is NVIDIA's extension of the language. No compiler for AMD GPUs accepts its kernels, its "
    "memory attributes or its `!$cuf` loops.",
    before="attributes(global) subroutine clear(x)\n  real :: x(*)\n  x(threadIdx%x) = 0\nend",
    by_hand="Write loops as OpenMP `target teams distribute parallel do`, with `map` clauses for the data. Write "
    "kernels that need shared memory or warp operations in HIP C++, and call them through `bind(C)`.",
    example_file="example.cuf",
)

_DECLARATION = r"(?:integer|real|double|complex|logical|character|type\s*\(|class\s*\()[^:]*(?::[^:]+)*,\s*"
_ATTRIBUTE = r"(?:attributes\s*\(\s*|" + _DECLARATION + ")"
# The first pattern that matches a statement names the construct, and gives the route.
_CONSTRUCTS = [
    (
        r".*\battributes\s*\(\s*(?:grid_)?global\s*\).*subroutine",
        "kernel",
        "write it as an OpenMP target loop, or in HIP C++ behind a bind(C) launcher",
    ),
    (
        r".*\battributes\s*\([\s\w,]*\bdevice\b[\s\w,]*\).*(?:subroutine|function)\s",
        "device procedure",
        "drop the attribute and add `!$omp declare target`",
    ),
    (r".*\bcall\s+[\w%]+\s*<<<", "kernel launch", "call the kernel's OpenMP version, or its HIP launcher"),
    (
        _ATTRIBUTE + r"(?:device|constant|texture)\s*[,):].*",
        "device data",
        "make it ordinary data, place it with `!$omp target enter data`, and turn assignments between host and "
        "device into `target update`",
    ),
    (
        _ATTRIBUTE + r"(?:managed|unified)\s*[,):].*",
        "managed data",
        "drop the attribute, and map the data or use `!$omp requires unified_shared_memory` with HSA_XNACK=1",
    ),
    (_ATTRIBUTE + r"pinned\s*[,):].*", "pinned data", "drop the attribute, or allocate with hipfort's hipHostMalloc"),
]
_SENTINEL = re.compile(r"(?m)^(?:[ \t]*(?=!)|(?=[c*]))([!c*]@cuf)\b([^\n]*)")
_TELLTALE = re.compile(r"attributes|<<<|device|constant|texture|managed|unified|pinned")


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    found = [(statement.start, _construct(statement.code)) for statement in unit.statements]
    if "cuf" in unit.words:
        route = "write `!$omp target teams distribute parallel do`, with its reductions spelled out"
        found += [(pragma.offset, ("!$cuf loop", route)) for pragma in find_pragmas(unit, "cuf")]
        found += [(offset, _construct(code)) for offset, code in _behind_sentinel(unit)]
    yield from _left_out(unit)
    for offset, construct in found:
        if construct and not is_nvidia_only(unit, offset):
            yield CUDA_FORTRAN.at(unit, offset, "CUDA Fortran {}: {}".format(*construct), subject=construct[0])


def _behind_sentinel(unit: FortranUnit) -> list[tuple[int, str]]:
    lines = _SENTINEL.finditer(unit.lower_text) if "cuf" in unit.words else ()
    return [(each.start(1), each[2].strip()) for each in lines]


def _left_out(unit: FortranUnit) -> Iterator[Finding]:
    """One finding for the file's statements that only `nvfortran -cuda` sees."""
    offsets = [offset for offset, code in _behind_sentinel(unit) if not _construct(code) and not code.startswith("use")]
    tests = (each for each in unit.directives if each.keyword.startswith(("if", "elif")))
    if "_cuda" in unit.words:
        offsets += [each.line.start for each in tests if re.search(r"\b_CUDA\b", unit.text[slice(*each.argument)])]
    if offsets := [each for each in offsets if not is_nvidia_only(unit, each)]:
        places = "" if len(offsets) == 1 else f", here and in {len(offsets) - 1} more places in the file"
        message = f"other compilers silently leave out code behind `!@cuf` and `_CUDA`{places}; port what is needed"
        yield CUDA_FORTRAN.at(unit, min(offsets), message, severity=Severity.REVIEW, subject="conditional code")


def _construct(code: str) -> tuple[str, str] | None:
    if not _TELLTALE.search(code) or ("::" not in code and "attributes" not in code and "<<<" not in code):
        return None
    head = "".join(code.partition("::")[:2])
    return next(((name, route) for pattern, name, route in _CONSTRUCTS if re.match(pattern, head)), None)
