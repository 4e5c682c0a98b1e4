"""The shapes of the blocks that kernels are launched with, as far as the code settles them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from porter.analysis.device.calls import CallGraph, routine_at
from porter.analysis.device.launches import Expansions, Launch
from porter.analysis.device.linkage import Place, place_of
from porter.analysis.device.variables import Changes, arguments_for
from porter.frontends.c.conditions import OPERATIONS, condition_of
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Op
from porter.frontends.c.syntax.scalars import INTEGERS, integer_value
from porter.frontends.c.syntax.tables import branches_around
from porter.frontends.c.syntax.tree import Root, root_of, unit_of
from porter.frontends.c.syntax.uses import argument_for
from porter.ir.source import words_in

_MONOTONE = ("+", "-", "*", "/", "<<", ">>")
_MOST_STEPS = 2000
_DEEPEST = 40


class Extent(NamedTuple):
    """The least and the most that an integer can be."""

    least: int
    most: int
    factors: tuple[tuple[str, Place], ...] = ()  # the named constants, with their homes, whose product it is
    can_be_set: bool = False  # by the build, so that the numbers are only its default


Shape = tuple[Extent | None, Extent | None, Extent | None]
_ONE = Extent(1, 1)
_UNKNOWN: Shape = (None, None, None)


def shape_of(graph: CallGraph, launch: Launch) -> Shape:
    """Along x, y and z. None where it is not known."""
    return _Reader(graph).shape(launch.block, launch.expansions) if launch.block else _UNKNOWN


def threads_in(shape: Shape) -> Extent | None:
    extents = [each for each in shape if each and each != _ONE]
    if None in shape:
        return None
    is_named = all(each.factors for each in extents)
    return Extent(
        math.prod(each.least for each in extents),
        math.prod(each.most for each in extents),
        tuple(factor for each in extents for factor in each.factors) if is_named else (),
        any(each.can_be_set for each in extents),
    )


def widest(extents: Iterable[Extent | None]) -> Extent | None:
    """One that covers them all."""
    distinct = set(extents)
    known = [each for each in distinct if each]
    if len(known) != len(distinct) or len(known) <= 1:
        return distinct.pop() if len(distinct) == 1 else None
    can_be_set = any(each.can_be_set for each in known)
    return Extent(min(each.least for each in known), max(each.most for each in known), (), can_be_set)


def _widest_shape(shapes: list[Shape]) -> Shape:
    x, y, z = (widest(shape[axis] for shape in shapes) for axis in range(3))
    return x, y, z


def _exactly(value: int | None) -> Extent | None:
    return None if value is None else Extent(value, value)


def _line(extent: Extent | None) -> Shape:
    return extent, _ONE, _ONE


def _shapes_of_variables(graph: CallGraph) -> dict[tuple[str, int, str], Shape]:
    return {}


class _Reader:
    """An integer is read as the shape of a block that is one line of threads."""

    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph
        self._following: list[Place] = []
        self._steps = 0
        self._known = graph.derived(_shapes_of_variables)

    def shape(self, expression: Expression, expansions: Expansions = ()) -> Shape:
        self._steps += 1
        expression = expression.bare
        kind, operands = expression.kind, expression.operands
        if self._steps > _MOST_STEPS or len(self._following) > _DEEPEST:
            return _UNKNOWN
        if kind is Op.LITERAL:
            return _line(_exactly(integer_value(expression.text)))
        if kind is Op.CAST and operands:
            return self.shape(operands[0], expansions)
        if kind is Op.CONDITIONAL:
            return self._of_choice(expression, expansions)
        if kind is Op.BINARY:
            return _line(self._of_operation(expression, expansions))
        if kind is Op.LIST or (kind is Op.CALL and expression.name in ("dim3", "make_uint3", *INTEGERS)):
            return self._of_list(expression.arguments, expansions)
        if kind is Op.CALL and expression.name.lower() == "min" and len(expression.arguments) == 2:
            return _line(self._least_of(expression.arguments, expansions))
        if kind is Op.MEMBER and expression.name in ("x", "y", "z") and self._is_shape(operands[0]):
            return _line(self.shape(operands[0], expansions)["xyz".index(expression.name)])
        shape = self._of_name(expression, expansions) if kind in (Op.NAME, Op.CALL, Op.MEMBER) else _UNKNOWN
        return _line(None) if shape == _UNKNOWN and self._is_integer(expression) else shape

    def _is_shape(self, expression: Expression | Declared) -> bool:
        return bool(self._graph.types_at(expression).is_a(expression, ("dim3", "uint3")))

    def _is_integer(self, expression: Expression) -> bool:
        return expression.kind is Op.NAME and bool(self._graph.types_at(expression).is_a(expression, INTEGERS))

    def _of_list(self, values: list[Expression], expansions: Expansions) -> Shape:
        if len(values) == 1:
            return self.shape(values[0], expansions)
        x, y, z, *_ = [*(self.shape(each, expansions)[0] for each in values), _ONE, _ONE, _ONE]
        return x, y, z

    def _of_choice(self, choice: Expression, expansions: Expansions) -> Shape:
        test, *values = (each.bare for each in choice.operands)
        compared = [each.bare.text for each in test.operands] if test.kind is Op.BINARY else []
        smaller_first = compared if test.operator in ("<", "<=") else compared[::-1]
        if test.operator in ("<", "<=", ">", ">=") and smaller_first == [each.text for each in values]:
            return _line(self._least_of(values, expansions))
        return _widest_shape([self.shape(each, expansions) for each in values])

    def _least_of(self, values: list[Expression], expansions: Expansions) -> Extent | None:
        known = filter(None, (self.shape(each, expansions)[0] for each in values))
        smallest = min(known, key=lambda each: (each.can_be_set, each.most), default=None)
        return smallest and smallest._replace(least=0)

    def _of_operation(self, operation: Expression, expansions: Expansions) -> Extent | None:
        if operation.operator not in _MONOTONE:
            return None
        left, right = (self.shape(each, expansions)[0] for each in operation.operands)
        if not left or not right or min(left.least, right.least) < 0 or (operation.operator == "/" and not right.least):
            return None
        if operation.operator == "*":
            return threads_in((left, right, _ONE))
        corners = [OPERATIONS[operation.operator](one, other) for one in left[:2] for other in right[:2]]
        return Extent(min(corners), max(corners), (), left.can_be_set or right.can_be_set)

    def _of_name(self, use: Expression, expansions: Expansions) -> Shape:
        """Of a macro, a variable or a parameter."""
        macros = [each for each in self._graph.callees(use) if isinstance(each, Root)]
        meant = self._meanings(use, expansions) if use.kind is not Op.CALL else []
        if meant and meant[0].kind is Entity.MACRO_PARAMETER and expansions:
            argument = argument_for(expansions[-1], root_of(use), use.name)
            return self._as_text(argument, use, expansions[:-1]) if argument else _UNKNOWN
        if meant and meant[0].kind is Entity.ENUMERATOR:
            return _line(_exactly(self._graph.files.constants(unit_of(use)).value(use)))
        homes: list[Node] = [*macros] or [*meant]
        if not homes or any(place_of(each) in self._following for each in homes):
            return _UNKNOWN
        self._following.append(place_of(homes[0]))
        shapes = [self._of_macro(each, use, expansions) for each in macros] or list(map(self._of_variable, meant))
        self._following.pop()
        x, y, z = _widest_shape(shapes)
        if x and use.kind is Op.NAME and len(homes) == 1 and self._is_named_constant(homes[0], use):
            x = x._replace(factors=((use.name, place_of(homes[0])),))
        return x, y, z

    def _is_named_constant(self, home: Node, use: Expression) -> bool:
        """Whether it is an integer constant outside all functions, classes and namespaces."""
        if isinstance(home, Root):
            return self._graph.files.constants(unit_of(home)).value(home.statements[0].expression) is not None
        is_global = isinstance(home, Declared) and not home.owner and not root_of(home).directive
        return is_global and self._graph.files.constants(unit_of(use)).value(use) is not None

    def _meanings(self, name: Expression, expansions: Expansions) -> list[Declared]:
        meant = self._graph.meanings(name)
        if not expansions or name.kind is not Op.NAME or (meant and root_of(meant[0]) is root_of(name)):
            return meant
        return self._graph.types_at(expansions[0]).names.find(name.qualifiers, name.name, expansions[0])

    def _of_macro(self, body: Root, use: Expression, expansions: Expansions) -> Shape:
        value = body.statements[0].expression if len(body.statements) == 1 else None
        shape = self._as_text(value, use, (*expansions, use)) if value else _UNKNOWN
        unit = unit_of(body)
        tests = (condition_of(each, unit.code) for each in branches_around(unit, body.start).values())
        if any(use.name in words_in(test) for test in tests) or self._graph.files.is_set_by_build(use.name):
            x, y, z = shape
            return x and x._replace(can_be_set=True), y, z
        return shape

    def _as_text(self, value: Expression, place: Expression, expansions: Expansions) -> Shape:
        """What the preprocessor puts in a place. Without parentheses, `a + b` falls apart beside an operator."""
        outer = place.parent
        falls_apart = value.kind in (Op.BINARY, Op.CONDITIONAL) and isinstance(outer, Expression) and outer.operator
        return _line(None) if falls_apart else self.shape(value, expansions)

    def _of_variable(self, variable: Declared) -> Shape:
        key = (*place_of(variable), variable.name)
        if key not in self._known:
            self._known[key] = self._all_given(variable)
        return self._known[key]

    def _all_given(self, variable: Declared) -> Shape:
        shapes = self._first_shapes(variable)
        if _is_constant(variable) or not shapes:
            return _widest_shape(shapes or [_UNKNOWN])
        for change in Changes(self._graph, variable, (Op.MEMBER,)):
            if _UNKNOWN in shapes:
                break
            value = change.value
            shape = self.shape(value) if value else _UNKNOWN
            if isinstance(change.place, Expression) and change.place.kind is Op.MEMBER and self._is_shape(variable):
                x, y, z = (
                    shape[0] if axis == change.place.name else each for axis, each in zip("xyz", shapes[0], strict=True)
                )
                shape = x, y, z
            shapes.append(shape)
        return _widest_shape(shapes)

    def _first_shapes(self, variable: Declared) -> list[Shape]:
        """What it starts as. None for a variable that other files, or each object, may give a value of their own."""
        if variable.kind is not Entity.VARIABLE:
            return list(map(self.shape, arguments_for(self._graph, variable) or ()))
        is_local = routine_at(variable) is not None
        is_followed = is_local or _is_constant(variable) or (not variable.owner and "static" in variable.specifiers)
        if variable.extents or variable.is_element or variable.type.pointers or not is_followed:
            return []
        if variable.type.is_reference:
            return [self.shape(variable.initialiser)] if variable.initialiser else []
        if variable.initialiser:
            return [self.shape(variable.initialiser)]
        return [_line(_ONE)] if is_local else []


def _is_constant(variable: Declared) -> bool:
    is_member = variable.owner is not None and variable.owner.kind is Entity.RECORD
    is_const = not variable.specifiers.isdisjoint(("const", "constexpr"))
    return is_const and (not is_member or "static" in variable.specifiers)
