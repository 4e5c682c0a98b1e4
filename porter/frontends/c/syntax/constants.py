"""The values of integer constants, and the sizes of types."""

import math
import re

from porter.frontends.c.conditions import OPERATIONS
from porter.frontends.c.syntax.declared_types import UNKNOWN, Type
from porter.frontends.c.syntax.expected import data_members
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Op
from porter.frontends.c.syntax.scalars import INTEGERS, SIZES, integer_value
from porter.frontends.c.syntax.tree import expression_written_at, type_written_at
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.syntax.uses import argument_for

_DEEPEST = 60
_POINTER = 8


class Constants:
    """None stands for what is not constant, is not known, or differs between builds."""

    def __init__(self, types: Types) -> None:
        self._types = types.without_compiler
        self._known: dict[Declared, int | None] = {}
        self._depth = 0

    def value(self, expression: Expression | None, macros: tuple[Expression, ...] = ()) -> int | None:
        """`macros` holds the uses of the macros whose bodies are being followed."""
        if expression is None or self._depth > _DEEPEST:
            return None
        self._depth += 1
        try:
            return self._by_kind(expression.bare, macros)
        finally:
            self._depth -= 1

    def extents(self, array: Declared) -> list[int | None]:
        return [self.value(expression_written_at(array, extent)) for extent in array.extents]

    def size(self, declared: Declared) -> int | None:
        """In bytes, of a variable or an array."""
        layout = self._layout_of_variable(declared)
        return layout[0] if layout else None

    def _by_kind(self, expression: Expression, macros: tuple[Expression, ...]) -> int | None:
        kind, operator, operands = expression.kind, expression.operator, expression.operands
        if kind is Op.LITERAL:
            return integer_value(expression.text)
        if kind in (Op.NAME, Op.CALL):
            return self._of_name(expression, macros)
        if kind is Op.CAST and operands and self._types.is_a(expression, INTEGERS):
            return self.value(operands[0], macros)
        if kind is Op.LIST and len(operands) == 1 and not expression.type:
            return self.value(operands[0], macros)
        if kind not in (Op.PREFIX, Op.BINARY, Op.CONDITIONAL) or (first := self.value(operands[0], macros)) is None:
            return None
        if kind is Op.PREFIX:
            return {"-": -first, "+": first, "~": ~first, "!": int(not first)}.get(operator)
        if kind is Op.CONDITIONAL:
            return self.value(operands[1 if first else 2], macros)
        second = self.value(operands[1], macros)
        if second is None or operator not in OPERATIONS or (operator in "/%" and (first < 0 or second <= 0)):
            return None
        return int(OPERATIONS[operator](first, second))

    def _of_name(self, use: Expression, macros: tuple[Expression, ...]) -> int | None:
        """Of a name or a call: a constant, a macro, or `sizeof`."""
        names = self._types.names
        if use.name == "sizeof" and use.arguments:
            return self._size_of(use.arguments[0].bare)
        own = names.meanings(use) or (names.find(use.qualifiers, use.name, macros[0]) if macros else [])
        if own and own[0].kind is Entity.MACRO_PARAMETER:
            body = next((each.body for each in names.macros(macros[-1].name)), None) if macros else None
            return self.value(argument_for(macros[-1], body, use.name), macros[:-1]) if body else None
        if any(each.name == use.name for each in macros):
            return None
        values = {self._of_declared(each) for each in own}
        for _, body in names.macros_at(use.name, use):
            statements = body.statements
            values.add(self.value(statements[0].expression, (*macros, use)) if len(statements) == 1 else None)
        return values.pop() if len(values) == 1 else None

    def _of_declared(self, declared: Declared) -> int | None:
        if declared not in self._known:
            self._known[declared] = None
            if declared.kind is Entity.ENUMERATOR and declared.owner:
                self._number(declared.owner)
            elif declared.kind is Entity.VARIABLE and not declared.specifiers.isdisjoint(("const", "constexpr")):
                is_integer = self._types.is_a(declared, INTEGERS)
                self._known[declared] = self.value(declared.initialiser) if is_integer else None
        return self._known[declared]

    def _number(self, enum: Declared) -> None:
        following: int | None = 0
        for enumerator in enum.members:
            value = self._known[enumerator] = (
                self.value(enumerator.initialiser) if enumerator.initialiser else following
            )
            following = None if value is None else value + 1

    def _size_of(self, operand: Expression) -> int | None:
        variables = [each for each in self._types.names.meanings(operand) if each.kind is Entity.VARIABLE]
        if variables:
            return self.size(variables[0]) if len(variables) == 1 else None
        is_type = re.fullmatch(r"[\w\s:*]+", operand.text)
        layout = self._layout(self._types.named(type_written_at(operand, operand.span), operand)) if is_type else None
        return layout[0] if layout else None

    def _layout_of_variable(self, declared: Declared) -> tuple[int, int] | None:
        extents = self.extents(declared)
        layout = self._layout(self._types.named(declared.type, declared))
        return (layout[0] * math.prod(filter(None, extents)), layout[1]) if layout and all(extents) else None

    def _layout(self, options: list[Type]) -> tuple[int, int] | None:
        """The size and alignment that these types share."""
        layouts = set(map(self._layout_of_type, options))
        return layouts.pop() if len(layouts) == 1 else None

    def _layout_of_type(self, option: Type) -> tuple[int, int] | None:
        record, known = option.record, self._types.library(option.name)
        if option == UNKNOWN or self._depth > _DEEPEST:
            return None
        if option.depth or option.is_number:
            size = _POINTER if option.depth else SIZES[option.name]
            return size, size
        if not record:
            sizes = [SIZES[each] for each in known.members.values()] if known else []
            return (sum(sizes), sizes[0] if len(sizes) == 3 else min(sum(sizes), 16)) if sizes else None
        if record.kind is not Entity.RECORD or record.bases or record.attributes or "struct" not in record.specifiers:
            return None
        self._depth += 10  # a struct that holds itself
        members = list(map(self._layout_of_variable, data_members(record)))
        self._depth -= 10
        size, alignment = 0, 1
        for member_size, member_alignment in filter(None, members):
            size = _rounded_up(size, member_alignment) + member_size
            alignment = max(alignment, member_alignment)
        return (_rounded_up(size, alignment), alignment) if members and all(members) else None


def _rounded_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
