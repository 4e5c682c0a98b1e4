"""Keeps the program's `min` and `max` macros from the C++ headers that HIP's runtime includes."""

from collections.abc import Iterator

from porter.frontends.c.placement import insert_line
from porter.frontends.c.preprocessor import Include
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rank, Rule, Severity
from porter.vendors.headers import RUNTIME, vendor_includes
from porter.vendors.names import host_source, is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"cuda_runtime"}

HIDDEN_MACROS = Rule(
    "CUDA117",
    "macro-ahead-of-runtime",
    Severity.AUTOMATIC,
    why="ROCm 6's runtime includes C++ headers that CUDA's does not, and a macro `min` or `max` breaks those.",
    before="#define min(a, b) ((a) < (b) ? (a) : (b))\n#include <cuda_runtime.h>",
    after='#pragma push_macro("min")\n#undef min\n#include <hip/hip_runtime.h>\n#pragma pop_macro("min")',
    example_file="example.cpp",
)

_NAMES = ("min", "max")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    # A GPU compiler's source gets the runtime ahead of all else.
    if "push_macro" in unit.words or not host_source(unit, project) or is_gpu_source(unit, project):
        return
    for include, row in vendor_includes(unit, project):
        is_replaced = row.target == RUNTIME != include.header
        if names := [name for name in _NAMES if is_replaced and _may_be_defined(name, include, unit, project)]:
            line = include.directive.line
            hiding = "\n".join(f'#pragma push_macro("{name}")\n#undef {name}' for name in names)
            edits = [
                insert_line(unit, line.start, hiding, Rank.PREAMBLE),
                insert_line(unit, line.end, "\n".join(f'#pragma pop_macro("{name}")' for name in names), Rank.PREAMBLE),
            ]
            yield HIDDEN_MACROS.at(unit, line.start, f"HIP's header does not see {' and '.join(names)}", edits)


def _may_be_defined(name: str, include: Include, unit: CUnit, project: Project) -> bool:
    """Ahead of the include: by its file, by an earlier header, or by what includes the file."""
    index, start = project.index, include.span.start
    if any(each.name == name and each.directive.line.start < start for each in unit.macros):
        return True
    earlier = (index.resolve(unit.path, each.header, each.quoted) for each in unit.includes if each.span.start < start)
    ahead = set().union(*map(index.sees, filter(None, earlier)))
    if unit.is_header:
        ahead |= index.compiled_with(unit.path) - index.sees(unit.path)
    return bool(index.having(f"#{name}", ahead))
