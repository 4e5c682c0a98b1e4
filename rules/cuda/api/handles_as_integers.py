"""Arithmetic on handles that are integers in CUDA and pointers in HIP."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.scalars import INTEGERS, integer_value
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project
from porter.vendors.types import holders_of, types_in

AS_INTEGER = Rule(
    "CUDA125",
    "handle-as-integer",
    Severity.MANUAL,
    why="CUdeviceptr and texture and surface objects are integers. HIP's are pointers, which allow no such arithmetic.",
    before="CUdeviceptr second_half(CUdeviceptr base, size_t size) { return base + size / 2; }",
    by_hand="Go through an integer: `(hipDeviceptr_t)((uintptr_t)base + offset)`.",
)

_HANDLES = {"CUdeviceptr", "cudaTextureObject_t", "cudaSurfaceObject_t", "CUtexObject", "CUsurfObject"}
_HANDLES |= {"hipDeviceptr_t", "hipTextureObject_t", "hipSurfaceObject_t"}
_ARITHMETIC = {symbol + ending for symbol in "+ - * / % & | ^ >>".split() for ending in ("", "=")} | {"++", "--"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    types = types_in(unit, project)
    reported = set()
    for value in holders_of(unit, project, _HANDLES).values:
        handle = next((each.name for each in types.possible(value) if each.is_one_of(_HANDLES)), "")
        if handle and _is_used_as_integer(types, value) and (line := unit.locate(value.start)[0]) not in reported:
            reported.add(line)
            message = f"{handle} is a pointer in HIP, and is used here as an integer: go through uintptr_t"
            yield AS_INTEGER.at(unit, value.start, message, subject=handle, library="cuda")


def _is_used_as_integer(types: Types, handle: Expression) -> bool:
    user, other = handle.user, handle.other_operand
    if not isinstance(user, Expression) or handle.operand_of(Op.PREFIX, "&", "*"):
        return False
    if user.operator == "=" and other:
        return bool(types.is_a(other, INTEGERS)) and integer_value(other.text) != 0
    return user.operator in _ARITHMETIC
