"""Finds the values of some types in a file without reading all of it: names lead from a type to what holds it."""

from collections.abc import Iterable, Iterator

from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Op, Statement
from porter.frontends.c.syntax.tree import Root, syntax_of
from porter.frontends.c.syntax.uses import sites_of
from porter.frontends.c.unit import CUnit

_CARRYING = (Op.INDEX, Op.CALL, Op.PARENTHESES)


class Holders:
    """Candidates only: `Types` says which of them have the type."""

    def __init__(self, unit: CUnit, names: Names, type_names: Iterable[str]) -> None:
        self.declared: list[Declared] = []  # in the file
        self.values: list[Expression] = []  # in the file
        self.members: list[Declared] = []  # of classes, in the file and its headers
        self._names = names
        words = dict.fromkeys(sorted(type_names))
        for word in (pending := list(words)):
            for each in _mentions(unit, names, word):
                further = [name for name in self._take(*each) if name.isidentifier() and name not in words]
                words |= dict.fromkeys(further)
                pending += dict.fromkeys(further)
        self.declared = sorted(set(self.declared), key=lambda each: each.start)
        self.values = sorted(set(self.values), key=lambda each: each.span)

    def _take(self, node: Node, offset: int, is_own_file: bool) -> Iterator[str]:
        """Notes what a mention stands in, and gives the names that it passes the type on to."""
        if isinstance(node, Declared) and node.type.span.holds(offset):
            for declared in node.parent.declared if isinstance(node.parent, Statement) else [node]:
                yield from self._take_declared(declared, is_own_file)
        elif isinstance(node, Expression):
            value = self._take_value(node) if is_own_file else node
            user = value.user
            if isinstance(user, Declared) and user.type.name == "auto":
                yield from self._take_declared(user, is_own_file)
            elif user and isinstance(user.parent, Root) and user.parent.macro:
                yield user.parent.macro.name
            elif is_own_file and (call := value.argument_of):
                yield from self._generic_parameters(call)
        if is_own_file:
            yield from self._template_parameters(node, offset)

    def _take_declared(self, declared: Declared, is_own_file: bool) -> Iterator[str]:
        owner = declared.owner
        if is_own_file:
            self.declared.append(declared)
        if owner and owner.kind is Entity.RECORD and declared.kind is Entity.VARIABLE:
            self.members.append(declared)
        if is_own_file or not owner or owner.kind is not Entity.FUNCTION:
            yield declared.name

    def _take_value(self, value: Expression) -> Expression:
        """With what is taken from it by an index, a call or `*`. Gives the outermost."""
        self.values.append(value)
        while isinstance(outer := value.parent, Expression):
            is_first = outer.kind in _CARRYING and outer.children[0] is value
            if not is_first and (outer.kind, outer.operator) != (Op.PREFIX, "*"):
                break
            value = outer
            if value.kind is not Op.PARENTHESES:
                self.values.append(value)
        return value

    def _generic_parameters(self, call: Expression) -> Iterator[str]:
        """Those of a macro or a function template, which take the types of the arguments."""
        for macro, _ in self._names.macros(call.name) if call.name else ():
            yield from macro.parameters or ()
        for function in self._names.meanings(call.operands[0]):
            yield from (each.name for each in function.template or ())

    def _template_parameters(self, node: Node, offset: int) -> Iterator[str]:
        written = node.type if isinstance(node, (Declared, Expression)) else None
        templates = []
        if written and any(each.holds(offset) for each in written.arguments):
            templates = self._names.find(written.qualifiers, written.name, node)
        elif isinstance(node, Expression) and any(each.holds(offset) for each in node.template_arguments or ()):
            templates = self._names.meanings(node)
        return (parameter.name for each in templates for parameter in each.template or ())


def _mentions(unit: CUnit, names: Names, word: str) -> Iterator[tuple[Node, int, bool]]:
    """Each with its offset, and whether it is in the file itself."""
    for other in (each for units in names.files_with(word) for each in units):
        if other is unit or other.is_header:
            syntax = syntax_of(other)
            for site in other.derived(sites_of, word):
                if other is unit or not syntax.is_in_function_body(site.start):
                    yield syntax.node_at(site.start), site.start, other is unit
