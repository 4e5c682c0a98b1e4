"""`std::printf` in device code."""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project

TRIGGERS = {"printf"}

STD_PRINTF = Rule(
    "NVCC921",
    "std-printf-on-device",
    Severity.AUTOMATIC,
    why="HIP declares the device's `printf` outside `std`, so `std::printf` names the host's alone.",
    before='__global__ void hello() { std::printf("hello"); }',
    after='__global__ void hello() { ::printf("hello"); }',
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS) if "::printf" in unit.text else ():
        qualifiers, start = lexer.qualifiers_before(unit.code, site.start)
        if qualifiers in (("std",), ("", "std")) and device_function_at(unit, site.start):
            yield STD_PRINTF.at(
                unit, start, "std::printf -> ::printf", [Edit(start, site.start, "::")], subject="printf"
            )
