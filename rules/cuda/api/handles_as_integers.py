"""Arithmetic on handles that are integers in CUDA and pointers in HIP."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import declarators_after, occurrences, reach_of, variables_of
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.project import Project

TRIGGERS = {"CUdeviceptr", "cudaTextureObject_t", "cudaSurfaceObject_t", "CUtexObject", "CUsurfObject"}

AS_INTEGER = Rule(
    "CUDA125",
    "handle-as-integer",
    Severity.MANUAL,
    why="CUdeviceptr and texture and surface objects are integers. HIP's are pointers, which allow no such arithmetic.",
    before="CUdeviceptr second_half(CUdeviceptr base, size_t size) { return base + size / 2; }",
    by_hand="Go through an integer: `(hipDeviceptr_t)((uintptr_t)base + offset)`.",
)


_ARITHMETIC = r"\s*(?:[+%^|-]|&(?!&)|>>\s*\d)(?![>|])"
_STORE = r"\s*\*\s*[>)][^;=]*[^;=!<>]=\s*(\w+)\s*;"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        for offset in _integer_uses(unit, site):
            message = f"{site.name} is a pointer in HIP, and is used here as an integer: go through uintptr_t"
            yield AS_INTEGER.at(unit, offset, message, [Edit.keep(site)], subject=site.name, library="cuda")


def _integer_uses(unit: CUnit, site: Site) -> Iterator[int]:
    store = re.compile(_STORE).match(unit.code, site.end)
    if store and store[1] in variables_of(unit, "size_t", "int", "long", "unsigned", "uint64_t", "uintptr_t"):
        yield store.start(1)
    for declared, is_pointer in declarators_after(unit, site):
        for use in occurrences(unit, declared.name, reach_of(unit, declared)):
            is_value = unit.code[use.start - 1] == "*" if is_pointer else unit.code[use.start - 1] not in "&*)"
            if is_value and re.compile(_ARITHMETIC).match(unit.code, use.end):
                yield use.start
