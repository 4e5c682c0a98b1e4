"""Device functions whose stack AMD's compiler cannot size: virtual, recursive, or called through a pointer."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import is_gpu_source, uses_cuda
from porter.vendors.project import Project
from porter.vendors.types import constants_in, types_in

from ._stacks import LARGEST_STACK, array_bytes

DYNAMIC_STACK = Rule(
    "MEAN776",
    "dynamic-stack",
    Severity.AUTOMATIC,
    why="nvcc sizes a thread's stack for virtual calls and function pointers. AMD gives such a kernel, and a "
    "recursive one, 1 KiB, and its frames are larger. The support file raises the limit before each launch.",
    before="struct Law { __device__ virtual int rate(int i) { int t[300] = {}; return t[i]; } };\n"
    "__global__ void step(Law *);\nvoid run(Law *law) { step<<<1, 1>>>(law); }",
    after='#include "porter_hip.h"',
    by_hand="Do what the message says.",
    changes_meaning=True,
)

_REGISTERS = 2048  # bytes for what calls save and spill
_STACKS = (4096, 8192, LARGEST_STACK)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    functions = _unsized_functions(unit, project) if is_gpu_source(unit, project) else {}
    if not functions or not uses_cuda(unit, project):
        return
    known: dict[Declared, int] = {}
    types, constants = types_in(unit, project), constants_in(unit, project)
    largest = max(functions, key=lambda each: array_bytes(each, types, constants, known))
    offset, wanted = largest.site.start, known[largest] + _REGISTERS
    stack = next((each for each in _STACKS if each >= wanted), LARGEST_STACK)
    if "recursive" in functions.values() and project.index.paths_with({"cudaLimitStackSize", "hipLimitStackSize"}):
        stack = LARGEST_STACK  # the program's own limit was chosen for NVIDIA's frames
    what = f"{largest.name} is {functions[largest]}"
    needs = [f"runtime/launches:  porter_reserve_stack({stack});"]
    yield DYNAMIC_STACK.at(unit, offset, f"{what}, so threads get {stack} bytes of stack", needs=needs, subject="stack")
    if wanted > LARGEST_STACK:
        message = f"{what} and has {known[largest]} bytes of arrays: move them to global memory, to stay within 16 KiB"
        yield DYNAMIC_STACK.at(unit, offset, message, severity=Severity.REVIEW, subject="stack")
    elif wanted > _REGISTERS + 512 and not any(project.digests(_compiled_with(unit, project), _has_launches)):
        message = f"{what}, and is launched elsewhere: first call hipDeviceSetLimit(hipLimitStackSize, {stack})"
        yield DYNAMIC_STACK.at(unit, offset, message, severity=Severity.REVIEW, subject="stack")


def _compiled_with(unit: CUnit, project: Project) -> list[str]:
    return sorted(project.index.compiled_with(unit.path))


def _has_launches(unit: CUnit) -> bool:
    return bool(unit.launches)


def _unsized_functions(unit: CUnit, project: Project) -> dict[Declared, str]:
    """Each with the reason."""
    syntax, names = syntax_of(unit), names_in(unit, project)
    by_name: dict[str, list[Declared]] = {}
    found = {}
    for function in syntax.functions():
        if function.specifiers and "__device__" in names.specifiers(function) and not unit.is_unseen(function.start):
            by_name.setdefault(function.name, []).append(function)
            if _is_virtual(function, unit, project):
                found[function] = "virtual"
    single = {name: each[0] for name, each in by_name.items() if len(each) == 1 and each[0].type.name}
    for site in unit.uses(single):
        function = single[site.name]
        is_inside = function.body is not None and function.body.span.holds(site.start)
        if (is_inside or not unit.call_at(site)) and (use := syntax.name_at(site)) and use.kind is Op.NAME:
            meanings = [each for each in names.meanings(use) if each.body or each.kind is not Entity.FUNCTION]
            if meanings == [function] and not use.call:
                found[function] = "called through a pointer"
            elif meanings == [function] and use.call and _calls_itself(use.call, function):
                found[function] = "recursive"
    return found


def _calls_itself(call: Expression, function: Declared) -> bool:
    """Not another instance of its template, nor a library's function of the same name."""
    return call.operands[0].template_arguments is None and len(call.arguments) == len(function.parameters)


def _is_virtual(function: Declared, unit: CUnit, project: Project) -> bool:
    """Also where only the declaration in its class, or in a base, says so."""
    if not project.shared(_has_virtual_functions):
        return False
    names = names_in(unit, project)
    owner = function.owner
    records = [owner] if owner and owner.kind is Entity.RECORD else []
    if function.qualifiers:
        records = [
            each for each in names.find(function.qualifiers[:-1], function.qualifiers[-1], function) if each.body
        ]
    for record in records:  # which grows by the bases
        if any("virtual" in each.specifiers for each in record.members if each.name == function.name):
            return True
        bases = (each for base in record.bases for each in names.scopes_named(base, record))
        records += [each for each in bases if isinstance(each, Declared) and each not in records]
    return False


def _has_virtual_functions(project: Project) -> bool:
    return bool(project.index.paths_with({"virtual"}))
