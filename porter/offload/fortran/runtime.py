"""What directives need of OpenMP's library, and the objects that stand for OpenACC's queues."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.placement import specification_point
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Line
from porter.ir.program import UNKNOWN_TYPE, Storage
from porter.offload.compute.region import Region, is_scalar
from porter.offload.fortran.writing import code
from porter.offload.inventory.constructs import constructs_of
from porter.offload.lowering.rewrite import UntranslatableError
from porter.offload.runtime.fortran_edits import Editor
from porter.offload.runtime.fortran_forms import Forms, UnportableError

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_QUEUES = 64


def ported_expression(text: str, unit: FortranUnit, out: Rewrite) -> str:
    if "acc_" not in text.lower():
        return text
    semantics, offset = out.dialect.semantics, out.construct.offset
    routines = {name for name in re.findall(r"\b(acc_\w+)\s*\(", text.lower()) if not semantics.symbol(name, offset)}
    try:
        return _with_imports(Forms(routines, lambda _: UNKNOWN_TYPE).expression(text), unit, out)
    except UnportableError as error:
        raise UntranslatableError(str(error)) from error


def select_device(number: str, condition: str, unit: FortranUnit, out: Rewrite) -> list[Line]:
    arguments = [number, "acc_device_not_host"] if number else ["0", "acc_device_host"]
    call = Forms(set(), lambda _: UNKNOWN_TYPE).subroutine("acc_set_device_num", arguments)[0].text
    statement = _with_imports(call, unit, out)
    return [code(f"if ({condition}) {statement}" if condition else statement)]


def _with_imports(text: str, unit: FortranUnit, out: Rewrite) -> str:
    editor, place = Editor(unit, out.settings.keep_openacc), SourceStatement(out.construct.offset, 0, "")
    out.edits += [*editor.imports({place: text})[place], *editor.constants(place, text)]
    return text


def queue_object(number: str, unit: FortranUnit, out: Rewrite) -> str:
    """A common block is seen from every file, with no change to the build."""
    offset = out.construct.offset
    if not scopes_of(unit).at(offset).program_unit.parent:
        return ""
    lines = [code(f"integer :: porter_queue(0:{_QUEUES - 1})"), code("common /porter_queues/ porter_queue")]
    out.edits.append(out.dialect.pragmas.before(specification_point(unit, offset), lines, -1))
    is_literal = re.fullmatch(r"-?\d+", number)
    index = int(number) % _QUEUES if is_literal else f"modulo(int({ported_expression(number, unit, out)}), {_QUEUES})"
    return f"porter_queue({index})"


def is_waited_for_in_time(region: Region, unit: FortranUnit) -> bool:
    """A deferred launch reads its variables' descriptors later, and a procedure's own are gone once it returns."""
    scope = scopes_of(unit).at(region.span.start).program_unit
    own = [use for use in region.variables.values() if not use.symbol or use.symbol.storage is not Storage.GLOBAL]
    if scope.kind == "program" or all(is_scalar(use) and not region.lives_on_device(use) for use in own):
        return True
    waits = (each for each in constructs_of(region.dialect) if each.directive.name == "wait")
    later = (each for each in waits if region.span.end <= each.offset < scope.span.end and not each.directive.clauses)
    wait = next(later, None)
    return wait is not None and not re.search(r"\b(?:return|if)\b", unit.code[region.span.end : wait.offset])
