"""Classes of buffers that an enum tells where to allocate, such as `Buffer<float> sums(n, Place::managed)`."""

import re
from typing import NamedTuple

from porter.analysis.device.calls import CallGraph, position_of
from porter.analysis.device.linkage import Place, nodes_named, place_of
from porter.analysis.device.variables import uses_of
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Op, Statement
from porter.frontends.c.syntax.tree import unit_of

_MEMBER_OR_ELEMENT = re.compile(r"\s*[.\[]")


class Choice(NamedTuple):
    """An allocation that a class makes only for objects that were given some value of an enum."""

    allocation: Place
    line: int
    record: str
    enum: str
    default: str  # the enumerator that an object has unless it is told otherwise, which does not lead there


def choice_around(graph: CallGraph, allocation: Expression) -> Choice | None:
    records = graph.types_at(allocation).names.classes_at(allocation)
    for branch in allocation.ancestors() if records else ():
        test = branch.parent.condition if isinstance(branch.parent, Statement) else None
        if not test or not isinstance(branch.parent, Statement) or branch.parent.kind is not Form.IF:
            continue
        compared = test.bare.operands if test.bare.operator in ("==", "!=") else []
        for value in (each for operand in compared for each in graph.meanings(operand.bare)):
            enum = value.owner
            if value.kind is not Entity.ENUMERATOR or not enum or "class" not in enum.specifiers:
                continue
            default = enum.members[0].name
            needs_equal = (test.bare.operator == "==") == (branch is branch.parent.body)
            if needs_equal != (value.name == default) and branch in (branch.parent.body, branch.parent.otherwise):
                line = unit_of(allocation).locate(allocation.start)[0]
                return Choice(place_of(allocation), line, records[0].name, enum.name, default)
    return None


def has_default_kind(graph: CallGraph, owner: Expression, choice: Choice) -> bool:
    """Whether no object that an expression may name is ever given another value of the enum."""
    told = graph.derived(_objects_told_otherwise, choice.allocation[0], choice.record, choice.enum, choice.default)
    owner = owner.bare
    if told is None or owner.name not in told:
        return told is not None
    variables = graph.meanings(owner)
    return bool(variables) and told[owner.name].isdisjoint(map(place_of, variables))


def _objects_told_otherwise(
    graph: CallGraph, path: str, record: str, enum: str, default: str
) -> dict[str, set[Place]] | None:
    """By name. None if a value of the enum goes anywhere but straight into a constructor or a method."""
    files = graph.files
    told: list[Declared] = []
    for unit in files.units(files.compiled_with(path).intersection(files.holding(enum))):
        for node in nodes_named(unit, enum):
            if isinstance(node, Declared):
                is_in_class = any(each.name == record for each in graph.types_at(node).names.classes_at(node))
                if not (files.is_used_only_here(node) if node.name == enum else is_in_class):
                    return None
            elif not isinstance(node, Expression):
                return None
            elif node.name != default and not node.operand_of(Op.BINARY, "==", "!="):
                receivers = _receivers_of(graph, node)
                if not receivers or not all(_is_whole_object(each, record) for each in receivers):
                    return None
                told += receivers
    return _with_aliases(graph, told)


def _receivers_of(graph: CallGraph, value: Expression) -> list[Declared]:
    """The variable whose method or constructor a value is passed to."""
    if (call := value.argument_of) and call.operands[0].kind is Op.MEMBER:
        return graph.meanings(call.operands[0].operands[0].bare)
    arguments = value.operand_of(Op.LIST)
    return [arguments.parent] if arguments and isinstance(arguments.parent, Declared) else []


def _is_whole_object(variable: Declared, record: str) -> bool:
    written = variable.type
    return written.name == record and not (written.pointers or written.is_reference or variable.extents)


def _with_aliases(graph: CallGraph, told: list[Declared]) -> dict[str, set[Place]] | None:
    """With the parameters and variables that they are handed to. None if one goes anywhere else."""
    found: dict[str, set[Place]] = {}
    for variable in told:
        if place_of(variable) in found.setdefault(variable.name, set()):
            continue
        found[variable.name].add(place_of(variable))
        for use in uses_of(graph, variable, unless_before=_MEMBER_OR_ELEMENT):
            takers = _takers_of(graph, use) if isinstance(use, Expression) else None
            if takers is None:
                return None
            told += takers
    return found


def _takers_of(graph: CallGraph, use: Expression) -> list[Declared] | None:
    if use.operand_of(Op.MEMBER) or use.operand_of(Op.INDEX):
        return []
    if isinstance(use.user, Declared):
        return [use.user]
    if not (call := use.argument_of):
        return [] if use.is_written else None
    position = position_of(use, call)
    callees = graph.callees(call)
    takers = [
        each.parameters[position] for each in callees if isinstance(each, Declared) and each.parameters[position:]
    ]
    return takers if takers and len(takers) == len(callees) else None
