"""The names under which a variable is known up the chain of calls, and the data directives that name it there."""

from collections.abc import Iterator
from typing import NamedTuple

from porter.offload.directives.variables import Variable, variable_in
from porter.offload.inventory.calls import argument_for, calls_of
from porter.offload.inventory.constructs import constructs_of
from porter.offload.inventory.program import MAPPING_CLAUSES, Move, Program
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

Path = tuple[str, ...]  # a variable's name, and those of the members that lead to the data

LONGEST_PATH = 6
MOST_CALLS = 100  # that a global is followed to


class Alias(NamedTuple):
    """The data, as one procedure names it at one place."""

    reader: Reader
    offset: int
    path: Path
    passed: Variable | None = None  # the argument or pointer target that leads here

    @property
    def is_parameter(self) -> bool:
        procedure = self.reader.heading_at(self.offset)
        return procedure is not None and self.path[0] in procedure.parameters

    @property
    def is_shared(self) -> bool:
        """Whether other procedures know it by the same name."""
        return not self.is_parameter and not self.reader.is_local(self.path[0], self.offset)


def path_of(variable: Variable, reader: Reader) -> Path:
    names = [reader.key(part.name) for part in variable.parts]
    return tuple(names[1:] if names[0] == "this" and variable.is_member else names)


def aliases_of(start: Alias, through_globals: bool = False) -> list[Alias]:
    """Itself first. With `through_globals`, a global is followed to its callers too, until past `MOST_CALLS`."""
    found = {(start.reader.unit.path, start.offset, start.path): start}
    pending, followed = [start], set()
    while pending and not (through_globals and len(found) > MOST_CALLS):
        alias = pending.pop()
        node = (alias.reader.unit.path, alias.reader.heading_at(alias.offset), alias.path)
        others = list(pointer_partners(alias))
        if node not in followed:
            followed.add(node)
            others += in_callers(alias, through_globals)
        for other in others:
            is_endless = len(other.path) > LONGEST_PATH  # as along a linked list
            if not is_endless and found.setdefault((other.reader.unit.path, other.offset, other.path), other) is other:
                pending.append(other)
    return list(found.values())


def in_callers(alias: Alias, through_globals: bool) -> Iterator[Alias]:
    """The same data at each call of the alias's procedure."""
    reader, (root, *members) = alias.reader, alias.path
    procedure = reader.heading_at(alias.offset)
    if not procedure or not (alias.is_parameter or (through_globals and alias.is_shared)):
        return
    for call in calls_of(procedure, reader):
        caller = reader_of(reader.project.unit(call.path), reader.project)
        if not alias.is_parameter:
            yield Alias(caller, call.offset, alias.path)
        elif passed := variable_in(argument_for(root, procedure, call)):
            yield Alias(caller, call.offset, (*path_of(passed, caller), *members), passed)


def pointer_partners(alias: Alias) -> Iterator[Alias]:
    """What the same procedure points it at, or points at it."""
    reader = alias.reader
    for pointer, text in reader.pointer_assignments(alias.offset):
        target = variable_in(text)
        if target and pointer == alias.path[0] and reader.key(target.root) != pointer:
            yield Alias(reader, alias.offset, (*path_of(target, reader), *alias.path[1:]), target)
        elif target and path_of(target, reader) == alias.path:
            yield Alias(reader, alias.offset, (pointer,))


def holding_clauses(alias: Alias) -> list[Variable]:
    """How the `data` regions around a place name the data."""
    reader = alias.reader
    if "acc" not in reader.unit.words:
        return []
    regions = (each for each in constructs_of(reader) if each.directive.name == "data")
    around = (each for each in regions if each.body and each.body.holds(alias.offset))
    named = (variable for each in around for variable in each.directive.variables(*MAPPING_CLAUSES, "present"))
    return [variable for variable in named if path_of(variable, reader) == alias.path]


def is_held(alias: Alias, program: Program) -> bool:
    """Whether a `data` region, here or in a caller, may hold the data."""
    is_global_held = alias.path[-1] in program.held
    if not program.held or not (is_global_held or alias.is_parameter):
        return False
    found = aliases_of(alias)
    if any(map(holding_clauses, found)):
        return True
    shared = (each for each in found if each.path[-1] in program.held and each.is_shared)
    callers = (aliases_of(each, through_globals=True) for each in shared)
    return any(len(each) > MOST_CALLS or any(map(holding_clauses, each)) for each in callers)


def may_be_mapped(alias: Alias, program: Program) -> bool:
    """Whether a data directive or call anywhere may have put the data on the device. It errs towards yes."""
    if not program.placed:
        return False
    names = {each.path[-1] for each in aliases_of(alias)}
    if not names.isdisjoint(program.placed | program.declared):
        return True
    helpers = tuple(each for each in program.moves if each.is_entry and each.is_of_parameter)
    return bool(helpers) and not names.isdisjoint(alias.reader.project.shared(_entered_by_callees, helpers))


def is_mapped_by_this_name(alias: Alias, program: Program) -> bool:
    """Whether a data directive may name the variable itself, here or as a caller's or a callee's argument."""
    reader = alias.reader
    if not reader.is_local(alias.path[0], alias.offset) or len(alias.path) > 1:
        return alias.path[-1] in program.placed or (alias.is_parameter and may_be_mapped(alias, program))
    procedure = reader.heading_at(alias.offset)
    own = (each for each in constructs_of(reader) if procedure and procedure.span.holds(each.offset))
    named = (each.directive.variables(*MAPPING_CLAUSES, "present") for each in own if not each.directive.compute)
    return any(path_of(variable, reader) == alias.path for variables in named for variable in variables) or any(
        move.path == reader.unit.path and path_of(move.variable, reader) == alias.path for move in program.moves
    )


def _entered_by_callees(project: Project, helpers: tuple[Move, ...]) -> set[str]:
    starts = (alias_moved_by(each, project) for each in helpers)
    return {alias.path[-1] for start in starts for alias in aliases_of(start)}


def alias_moved_by(move: Move, project: Project) -> Alias:
    reader = reader_of(project.unit(move.path), project)
    return Alias(reader, move.offset, path_of(move.variable, reader))
