"""Instruments the Fortran statements that matter to a trace: CUDA Fortran's launches, and `allocate`."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.fragment import Fragment
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.semantics import fortran_semantics
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit
from porter.ir.program import Shape
from porter.ir.source import Span
from porter.offload.directives.text import MalformedError
from porter.offload.directives.variables import Variable as ClauseVariable
from porter.offload.directives.variables import parse_variable
from porter.offload.fortran.allocations import action_of
from porter.offload.reading.base import Reader
from porter.trace.instrument.directives import Item, Use
from porter.trace.instrument.fortran import FortranProbes, code_lines
from porter.trace.instrument.fortran_values import Values, values_passed
from porter.trace.sites import Kind, Site, Variable, mark_of

_LAUNCH = re.compile(r"call\s+(\w+)\s*<<<.*>>>\s*(?:\((.*)\))?")
_ALLOCATE = re.compile(r"allocate\s*\((.*)\)")
_ZEROS = {"real": "0", "integer": "0", "complex": "0", "logical": ".false."}


def instrument_launches(fortran: FortranProbes) -> None:
    unit, probes = fortran.unit, fortran.probes
    for statement in unit.statements if "<<<" in unit.text else ():
        action = action_of(statement, unit)
        if not (launch := _LAUNCH.fullmatch(action.code)):
            continue
        offset = action.span.start
        if obstacle := fortran.obstacle_at(offset):
            probes.leave_out(offset, f"this launch is not traced: {obstacle}")
            continue
        arguments = action.part(*launch.span(2)).split() if launch[2] else []
        items = list(_arguments(launch[1], arguments, fortran))
        variables = tuple(item.variable for item in items)
        site = Site(
            Kind.KERNEL,
            probes.path,
            probes.line_of(offset),
            fortran.reader.procedure_name(offset),
            launch[1],
            variables,
            tuple(mark_of(each) for each in (launch[1], *(variable.name for variable in variables))),
            remarks=probes.remarks([(unit, action.span)]),
        )
        number = probes.add(site)
        after = fortran.when_finished(number, items, offset, is_cuda=True)
        probes.edits += fortran.pragmas.around(
            action.span, code_lines([fortran.begin(number, offset)]), code_lines(after)
        )


def _arguments(kernel: str, arguments: list[Fragment], fortran: FortranProbes) -> Iterator[Item[Values]]:
    """They take the kernel's names for them, since those are what its port records."""
    for position, argument in enumerate(arguments):
        offset = argument.span.start
        definition = fortran_semantics(fortran.unit, fortran.reader.project).procedure_named(kernel, offset)
        dummies = definition.scope.arguments if definition else []
        for variable in _variables([argument], fortran.unit):
            if values := values_passed(variable, offset, fortran.reader):
                name = dummies[position] if position < len(dummies) else "".join(variable.base.lower().split())
                yield Item(Variable(name), Use.WRITES, values)


def cleared_allocations(reader: Reader, regions: list[Span]) -> Iterator[Edit]:
    """What the program never writes must be the same in both runs."""
    unit = reader.unit
    assert isinstance(unit, FortranUnit)
    for statement in unit.statements:
        action = action_of(statement, unit) if "allocate" in statement.code else None
        objects = _ALLOCATE.fullmatch(action.code) if action else None
        if not (action and objects) or re.search(r"\bsource\s*=|::", objects[1]):
            continue
        if statement.label or any(region.holds(statement.start) for region in regions):
            continue
        status = re.search(r"\bstat\s*=\s*(\w+)\s*(?:,|$)", objects[1])
        if "stat" in re.findall(r"(\w+)\s*=", objects[1]) and not status:
            continue
        test = f"if ({status[1]} == 0) " if status else ""
        clearing = []
        for variable in _variables(action.part(*objects.span(1)).split(), unit):
            symbol = reader.symbol_of(variable, statement.start)
            number = symbol.type.element if symbol and symbol.type.shape is Shape.ARRAY else None
            if number and number.base in _ZEROS:
                clearing.append(f"{test}{variable.base} = {_ZEROS[number.base]}")
        if clearing:
            yield from unit.derived(FortranPragmas).around(action.span, [], code_lines(clearing))


def _variables(items: list[Fragment], unit: FortranUnit) -> Iterator[ClauseVariable]:
    for item in items:
        try:
            yield parse_variable(unit.spelling(*item.span).strip())
        except MalformedError:
            continue  # an expression, or an option such as `stat=`
