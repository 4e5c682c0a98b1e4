"""Which of OpenACC's device addresses CUDA Fortran takes. The port has mapped host memory in their place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from porter.analysis import library
from porter.frontends.fortran.placed import memory_of, steps_of
from porter.frontends.fortran.semantics import FortranSemantics
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.program import Call, Expression, Member, Name, walk
from porter.ir.source import Span, words_in
from porter.offload.lowering.rewrite import UntranslatableError

if TYPE_CHECKING:
    from porter.offload.directives.variables import Variable


def goes_to_cuda_fortran(variable: Variable, body: Span, unit: FortranUnit, semantics: FortranSemantics) -> bool:
    """Whether a `host_data` construct hands a variable to kernels, or to procedures that declare it `device`."""
    name = variable.parts[-1].name.lower()
    statements = unit.statements[slice(*map(unit.statement_index, body))]
    takers = {True for each in statements if "<<<" in each.code and name in words_in(each.code)}
    for call in (each for each in walk(*semantics.statements_in(body)) if isinstance(each, Call)):
        statement = unit.statement_at(call.span.start)
        if statement and "<<<" not in statement.code and not library.is_inquiry(call):
            passed = (number for number, each in enumerate(call.arguments) if _variable_of(each) == name)
            takers |= {_has_device_dummy(call, number, semantics) for number in passed}
    if len(takers) > 1:
        raise UntranslatableError(f"`{variable.text}` goes both to CUDA Fortran and to a library; split the construct")
    return True in takers


def _variable_of(argument: Expression) -> str:
    return next((step.name for step in steps_of(argument) if isinstance(step, Name | Member)), "")


def _has_device_dummy(call: Call, number: int, semantics: FortranSemantics) -> bool:
    procedure = semantics.procedure_named(call.name, call.span.start)
    if not procedure:
        return False
    names = [call.keywords[number]] if call.keywords and call.keywords[number] else procedure.scope.arguments[number:]
    return bool(names and memory_of(procedure.lookup(names[0])))
