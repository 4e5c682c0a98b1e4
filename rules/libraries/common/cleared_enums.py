"""Enums that are left as zero, where AMD's zero is another value or none."""

from collections.abc import Iterator

from porter.frontends.c.syntax.expected import data_members, is_aggregate
from porter.frontends.c.syntax.holders import Holders
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of, type_written_at, unit_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.catalog import Api
from porter.vendors.project import Project
from porter.vendors.types import holders_of, types_in

from ._renumbered import changes, renumbered_types

CLEARED_ENUM = Rule(
    "LIB610",
    "enum-left-as-zero",
    Severity.REVIEW,
    why="A cleared cublasOperation_t is CUBLAS_OP_N. hipBLAS numbers its options from 111, so there 0 is no "
    "operation at all: the call returns an error and computes nothing.",
    before="struct Options { cublasOperation_t op; int n; };\n"
    "Options defaults() { Options options = {}; return options; }",
    by_hand="Give the variable or member its enumerator by name.",
)

_CLEARING = {"memset", "bzero", "calloc"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    enums = {name: api for name, api in renumbered_types(unit, project).items() if 0 in changes(api)}
    if not enums:
        return
    types, holders = types_in(unit, project), holders_of(unit, project, enums)
    classes = {name for member in holders.members if member.owner for name in _names_of(member.owner)}
    objects = Holders(unit, types.names, classes)
    set_anywhere = {each.name for each in holders.values if each.is_written and _is_unconditional(each)}
    candidates: list[Declared | Expression] = [*holders.declared, *holders.values, *objects.declared, *objects.values]
    for node in sorted(set(candidates), key=lambda each: each.span):
        given = _given_values(types, node)
        for name, api in () if given is None else _left_out(types, enums, node, given):
            is_global = isinstance(node, Declared) and not syntax_of(unit).function_at(node.start)
            if not (name in set_anywhere if is_global else _is_set_after(node, name)):
                yield _finding(unit, node, name, api)


def _finding(unit: CUnit, node: Node, name: str, api: Api) -> Finding:
    message = f"{name} is left as 0, which is a {api.name} under CUDA; AMD's is {changes(api)[0]}, so set it by name"
    return CLEARED_ENUM.at(unit, node.start, message, subject=api.name, library=api.pack)


def _names_of(record: Declared) -> list[str]:
    """Its own, and those of `typedef struct {...} Name`."""
    return [each.name for each in record.parent.children_of(Declared) if each.name] if record.parent else []


def _given_values(types: Types, node: Declared | Expression) -> list[Expression] | None:
    """The values of what clears all the rest. None for what is not cleared."""
    if isinstance(node, Declared):
        if node.initialiser:
            return (
                node.initialiser.arguments if node.initialiser.kind is Op.LIST and not node.initialiser.type else None
            )
        is_static = "static" in node.specifiers or not node.owner or node.owner.kind is Entity.NAMESPACE
        is_object = node.kind is Entity.VARIABLE and not node.type.pointers and "extern" not in node.specifiers
        return [] if is_static and is_object else None
    if node.kind is Op.LIST or (node.kind is Op.CALL and types.names_a_type(node.operands[0]) and not node.arguments):
        return node.arguments
    if node.kind is Op.NEW and node.text.endswith(("()", "{}")):
        return []
    size_of = node.argument_of
    call = size_of.enclosing(Expression) if size_of and size_of.name == "sizeof" else None
    return [] if call and call.name in _CLEARING else None


def _left_out(
    types: Types, enums: dict[str, Api], node: Declared | Expression, given: list[Expression]
) -> Iterator[tuple[str, Api]]:
    """The variable itself, or its members, that no value is given for."""
    is_type = isinstance(node, Expression) and types.names_a_type(node)
    options = types.named(type_written_at(node, node.span), node) if is_type else types.possible(node)
    designated = {each.operands[0].name for each in given if each.operator == "="}
    for option in options:
        if not option.record:
            if option.name in enums and not given:
                yield node.name or unit_of(node).quote(*node.span), enums[option.name]
            continue
        members = data_members(option.record) if is_aggregate(option.record) and not (option.depth and given) else []
        for position, member in enumerate(members):
            value = given[position] if position < len(given) and not designated else None
            is_given = member.initialiser or member.name in designated or (value and value.text not in ("0", "{}"))
            name = next((each.name for each in types.possible(member) if each.name in enums), "")
            if name and not is_given and not member.type.pointers:
                yield member.name, enums[name]


def _is_unconditional(target: Expression) -> bool:
    statement = target.enclosing(Statement)
    return bool(statement and statement.parent and isinstance(statement.parent.parent, Declared))


def _is_set_after(node: Node, name: str) -> bool:
    """Whether a later statement of the same block assigns to the name, whichever way it goes."""
    statement = node.enclosing(Statement)
    siblings = statement.parent.children_of(Statement) if statement and statement.parent else []
    return any(_sets(each, name) for each in siblings if each.start > node.start and name in each.text)


def _sets(statement: Statement, name: str) -> bool:
    while statement.kind is Form.IF and statement.body and statement.otherwise and _sets(statement.body, name):
        statement = statement.otherwise
    if statement.kind is Form.BLOCK:
        return any(_sets(each, name) for each in statement.statements)
    assignment = statement.expression if statement.kind is Form.SIMPLE else None
    return assignment is not None and assignment.operator == "=" and assignment.operands[0].name == name
