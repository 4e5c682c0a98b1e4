"""Forms of `__shared__` declarations that only nvcc takes."""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Declared, Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project

TRIGGERS = {"__shared__"}

SHARED_FORM = Rule(
    "NVCC917",
    "shared-declaration",
    Severity.AUTOMATIC,
    why="nvcc ignores `__device__` beside `__shared__` in a function, and the size of an `extern __shared__` array, "
    "which the launch gives. clang takes neither.",
    before="__global__ void k() {\n  __device__ __shared__ int sums[4];\n  extern __shared__ int rest[256];\n}",
    after="__shared__ int sums[4];\nextern __shared__ int rest[];",
    by_hand="Declare `extern __shared__` memory as an array with no size, and take a pointer or an element from it.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        line = unit.code[slice(*unit.line_at(site.start))]
        if "__device__" not in line and ("extern" not in line or "[]" in line):
            continue
        variables = [each for each in syntax_of(unit).statement_at(site.start).declared if each.kind is Entity.VARIABLE]
        if variables and "__device__" in variables[0].specifiers and variables[0].owner:
            yield from _without_device(unit, variables[0])
        for variable in variables if variables and "extern" in variables[0].specifiers else ():
            yield from _without_size(unit, variable)


def _without_device(unit: CUnit, variable: Declared) -> Iterator[Finding]:
    if variable.owner and variable.owner.kind is Entity.FUNCTION:
        start = unit.code.index("__device__", variable.start)
        edit = Edit(start, lexer.skip_space(unit.text, start + len("__device__")), "")
        yield SHARED_FORM.at(unit, start, "__device__ has no effect beside __shared__", [edit], subject="__shared__")


def _without_size(unit: CUnit, variable: Declared) -> Iterator[Finding]:
    if variable.extents and not unit.code[slice(*variable.extents[0])].strip():
        return
    measured = (call for call in unit.calls({"sizeof"}) if call.arguments)
    if variable.extents and all(unit.code[slice(*call.arguments[0])] != variable.name for call in measured):
        edit = Edit(*variable.extents[0], "")
        yield SHARED_FORM.at(
            unit, variable.site.start, "the launch gives this array's size", [edit], subject="__shared__"
        )
    else:
        message = f"clang takes `extern __shared__` only for an array with no size: declare {variable.name} as one"
        yield SHARED_FORM.at(unit, variable.site.start, message, severity=Severity.MANUAL, subject="__shared__")
