"""Turns an array assignment, a `where` or a statement with reducing intrinsics into nests of independent loops."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from porter.analysis.nests import sections_overlap
from porter.analysis.rewriting import rewritten, signature
from porter.frontends.fortran.expressions import ARRAY_CONSTRUCTOR, type_of
from porter.frontends.fortran.nodes import Where
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Line
from porter.ir.program import (
    Assignment,
    Call,
    Element,
    Evaluate,
    Expression,
    Literal,
    Operation,
    Semantics,
    Shape,
    Statement,
    children,
)
from porter.offload.fortran.axes import Position
from porter.offload.fortran.elementwise import Elementwise, NotElementwiseError
from porter.offload.fortran.intrinsics import INQUIRY, REDUCERS, arguments_of
from porter.offload.fortran.writing import code, deeper, fresh_name


class Nest(NamedTuple):
    positions: list[Position]  # the fastest index first
    body: list[Line]
    evaluates: list[Expression]
    start: str = ""  # sets the accumulator
    reduction: tuple[str, str] | None = None

    def loops(self) -> list[Line]:
        rank = len(self.positions)
        headers = [f"do {each.counter} = {each.axis.control()}" for each in reversed(self.positions)]
        return [
            *(code(header, depth) for depth, header in enumerate(headers)),
            *(line._replace(depth=line.depth + rank) for line in self.body),
            *(code("end do", depth) for depth in reversed(range(rank))),
        ]


@dataclass
class ArrayWork:
    indices: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)  # of accumulators and the buffer
    reductions: list[Nest] = field(default_factory=list)
    assignments: list[Nest] = field(default_factory=list)
    buffer: str = ""  # an array that the assignments need, with its bounds
    scalar_statement: str = ""  # what is left to do once the reductions are known


def array_work(statement: Statement, unit: FortranUnit, semantics: Semantics) -> ArrayWork | None:
    """None for a statement with no work on arrays. Raises `NotElementwiseError` for work that cannot be shared out."""
    planner = _Planner(unit, semantics)
    if isinstance(statement, Where):
        planner.masked(statement)
    elif isinstance(statement, Evaluate) and isinstance(statement.expression, Assignment):
        planner.assignment(statement.expression)
    return planner.finished()


class _Planner:
    def __init__(self, unit: FortranUnit, semantics: Semantics) -> None:
        self._unit, self._semantics = unit, semantics
        self._elements = Elementwise(unit)
        self._work = ArrayWork()
        self._names: list[str] = []

    def finished(self) -> ArrayWork | None:
        return self._work if self._work.indices else None

    def assignment(self, assignment: Assignment) -> None:
        if assignment.operator:
            return
        elements, target, value = self._elements, assignment.target, assignment.value
        self._reduce_within(assignment)
        if not elements.axes(target):
            if self._work.reductions:
                self._work.scalar_statement = f"{elements.at(target, [])} = {elements.at(value, [])}"
            return
        positions = self._positions(target)
        stored, computed = elements.at(target, positions), elements.at(value, positions)
        if not self._overlaps(target, [value]):
            self._work.assignments.append(Nest(positions, [code(f"{stored} = {computed}")], [assignment]))
            return
        # The right side must be complete before anything is stored.
        name = self._fresh("new_values")
        self._work.declarations.append(
            f"{self._type(target)}, allocatable :: {name}({', '.join(':' * len(positions))})"
        )
        self._work.buffer = f"{name}({', '.join(each.axis.covering() for each in positions)})"
        element = f"{name}({', '.join(each.counter for each in positions)})"
        self._work.assignments += [
            Nest(positions, [code(f"{element} = {computed}")], [assignment]),
            Nest(positions, [code(f"{stored} = {element}")], [assignment]),
        ]

    def masked(self, where: Where) -> None:
        parts = list(_parts_of(where))
        targets = [part.target for part in parts if isinstance(part, Assignment)]
        operands = [each for part in parts for each in _sides(part)]
        if any(self._overlaps(target, operands) for target in targets):
            raise NotElementwiseError("it reads elements that it also assigns")
        for part in parts:
            self._reduce_within(part)
        if targets:
            positions = self._positions(targets[0])
            self._work.assignments.append(Nest(positions, self._branches(where, positions), parts))

    def _branches(self, statement: Statement, positions: list[Position]) -> list[Line]:
        at = self._elements.at
        if isinstance(statement, Evaluate) and isinstance(assignment := statement.expression, Assignment):
            return [code(f"{at(assignment.target, positions)} = {at(assignment.value, positions)}")]
        assert isinstance(statement, Where)
        tests = [at(mask, positions) for mask in statement.conditions]
        arms = [[line for each in arm for line in self._branches(each, positions)] for arm in statement.arms]
        if len(arms) == 1 and len(arms[0]) == 1 and not isinstance(statement.arms[0][0], Where):
            return [code(f"if ({tests[0]}) {arms[0][0].text}")]
        headers = [f"if ({tests[0]}) then", *(f"else if ({test}) then" for test in tests[1:]), "else"]
        lines = []
        for header, arm in zip(headers, arms, strict=False):
            lines += [code(header), *deeper(arm)]
        return [*lines, code("end if")]

    def _reduce_within(self, node: Expression) -> None:
        """Innermost first, so that an outer one can use their values."""
        if isinstance(node, Call) and not node.symbol and node.name in INQUIRY:
            return
        for child in children(node):
            assert isinstance(child, Expression)
            self._reduce_within(child)
        if isinstance(node, Call) and not node.symbol and node.name in REDUCERS and not self._elements.axes(node):
            self._reduce(node)

    def _reduce(self, call: Call) -> None:
        elements, reducer = self._elements, REDUCERS[call.name]
        array, _, mask = elements.reduced(call)
        positions = self._positions(array)
        name = self._fresh(f"{call.name}_value")
        is_operand = "({t}, {x})" not in reducer.step and call.name != "count"
        element = elements.operand(array, positions) if is_operand else elements.at(array, positions)
        if call.name == "dot_product" and (other := arguments_of(call)[1]):
            if elements.base_type(array) == "logical":
                raise NotElementwiseError("it takes the dot product of logical arrays")
            element = f"conjg({element})" if elements.base_type(array) == "complex" else element
            element += f" * {elements.operand(other, positions)}"
        step = f"{name} = {reducer.step.format(t=name, x=element)}"
        body = [code(f"if ({elements.at(mask, positions)}) {step}" if mask else step)]
        self._work.declarations.append(f"{self._accumulator_type(call, array)} :: {name}")
        start = f"{name} = {reducer.start.format(t=name)}"
        self._work.reductions.append(Nest(positions, body, [call], start, (reducer.operator, name)))
        elements.computed[call.span] = reducer.result.format(t=name)

    def _accumulator_type(self, call: Call, array: Expression) -> str:
        if call.name == "count":
            kind = arguments_of(call)[2]
            return f"integer({self._elements.text(kind)})" if kind else "integer"
        if call.name in ("any", "all"):
            return "logical"
        if call.name == "dot_product":
            return self._type(Operation(call.span, "*", call.arguments))
        return self._type(array)

    def _type(self, array: Expression) -> str:
        base = self._elements.base_type(array)
        if base == "character":
            raise NotElementwiseError("it works on strings")
        # The kind of a plain variable reads better, and older compilers take nothing else.
        terms = [each for each in _terms_of(array) if self._elements.base_type(each) == base]
        spellings = {(type_of(each).spelling or str(each.span)).lower() for each in terms}
        model = terms[0] if len(spellings) == 1 else array
        return f"{base}(kind({self._elements.text(model.base if isinstance(model, Element) else model)}))"

    def _overlaps(self, target: Expression, operands: list[Expression]) -> bool:
        def known(node: Expression) -> Expression:
            is_computed = isinstance(node, Call) and node.span in self._elements.computed
            if is_computed:
                return Literal(node.span, "0", 0)
            return replace(target, span=node.span) if _runs_alongside(node, target) else node

        reads = rewritten(Operation(target.span, "+", tuple(operands)), known)
        return sections_overlap(Assignment(target.span, target, "", reads), self._semantics)

    def _positions(self, array: Expression) -> list[Position]:
        axes = self._elements.axes(array)
        if not axes:
            raise NotElementwiseError(f"'{self._unit.quote(*array.span)}' is no array")
        while len(self._work.indices) < len(axes):
            self._work.indices.append(self._fresh(f"i_{len(self._work.indices) + 1}"))
        return [Position(index, axis) for index, axis in zip(self._work.indices, axes, strict=False)]

    def _fresh(self, name: str) -> str:
        self._names.append(fresh_name(name, self._unit, self._names))
        return self._names[-1]


def _runs_alongside(read: Expression, target: Expression) -> bool:
    """As `a(n, :)` does beside `a(1, :)`: the two are the very same section, or have no element in common."""
    if not (isinstance(read, Element) and isinstance(target, Element)) or signature(read.base) != signature(
        target.base
    ):
        return False
    return all(
        signature(mine) == signature(theirs) or (_is_plain_scalar(mine) and _is_plain_scalar(theirs))
        for mine, theirs in zip(read.subscripts, target.subscripts, strict=False)
    )


def _is_plain_scalar(subscript: Expression) -> bool:
    if isinstance(subscript, Operation):
        return subscript.operator != ARRAY_CONSTRUCTOR and all(map(_is_plain_scalar, subscript.operands))
    if isinstance(subscript, Element) and not all(map(_is_plain_scalar, subscript.subscripts)):
        return False
    return isinstance(subscript, Literal) or type_of(subscript).shape is Shape.SCALAR


def _terms_of(node: Expression) -> list[Expression]:
    """The parts that decide an expression's kind."""
    if isinstance(node, Operation) and node.operator in ("+", "-", "*", "/", "**"):
        return [term for each in node.operands for term in _terms_of(each)]
    if isinstance(node, Call) and not node.symbol and node.name in ("abs", "sqrt", "max", "min"):
        return [term for each in node.arguments for term in _terms_of(each)]
    return [node]


def _parts_of(where: Where) -> Iterator[Expression]:
    """Its masks and assignments."""
    yield from where.conditions
    for statement in (each for arm in where.arms for each in arm):
        if isinstance(statement, Where):
            yield from _parts_of(statement)
        elif isinstance(statement, Evaluate) and isinstance(statement.expression, Assignment):
            yield statement.expression
        else:
            raise NotElementwiseError("it holds more than assignments")


def _sides(part: Expression) -> tuple[Expression, ...]:
    return (part.target, part.value) if isinstance(part, Assignment) else (part,)
