"""Components that go to the device before their object.

OpenMP aborts where an object is mapped while one of its components is there alone. So each data directive for such a
component also holds the object, and the object's own directives copy its direct parts with `target update`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from porter.frontends.fortran.records import members_of
from porter.ir.program import Symbol
from porter.offload import codes
from porter.offload.directives.variables import Variable
from porter.offload.fortran.component_use import component_use, held_by, type_name
from porter.offload.inventory.aliases import Alias, aliases_of, is_held, is_held_here, path_of
from porter.offload.inventory.counts import Question, outlook_at, was_ever_present
from porter.offload.inventory.program import Program, Programs
from porter.offload.inventory.references import UNKNOWN, State, States
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_EVENT = re.compile(r"(?i)\$acc|\bcall\b|\bdo\b")


def holds_its_object(variable: Variable, offset: int, reader: Reader, program: Program) -> bool:
    """Whether it is such a component. All directives for it must agree, wherever they stand."""
    member = variable.parts[-1].name.lower()
    if len(variable.parts) != 2 or variable.parts[0].subscripts or member not in program.mapped_without_object:
        return False
    root = reader.semantics.symbol(variable.root.lower(), offset)
    return root is not None and _is_early(root, member, reader, program)


def has_early_components(symbol: Symbol | None, reader: Reader, program: Program) -> bool:
    members = (each.name for each in held_by(symbol.type)) if symbol and program.mapped_without_object else ()
    early = program.mapped_without_object.intersection(members)
    return symbol is not None and any(_is_early(symbol, each, reader, program) for each in early)


def _is_early(owner: Symbol, member: str, reader: Reader, program: Program) -> bool:
    if not program.has_main or type_name(owner) not in reader.project.shared(component_use).mapped_types:
        return False
    return not reader.project.shared(_files_where_early, type_name(owner), member).isdisjoint(program.paths)


def _files_where_early(project: Project, kind: str, member: str) -> set[str]:
    found = set()
    for path, offset, variable, condition in project.shared(component_use).entries.get((kind, member), ()):
        reader, program = reader_of(project.unit(path), project), project.shared(Programs).around(path)
        if path not in found and not _is_one_of_many(variable, Alias(reader, offset, path_of(variable, reader))):
            states = _states_of_object(variable, offset, condition, reader, program)
            if states != UNKNOWN and not all(each.is_present for each in states):
                found.add(path)
    return found


def _is_one_of_many(variable: Variable, alias: Alias) -> bool:
    """A loop over an array of objects maps each once, where counting by name would see one mapped many times."""
    passed = (each.passed for each in aliases_of(alias) if each.passed)
    return any(part.subscripts for part in variable.parts[:-1]) or any(
        p.subscripts for each in passed for p in each.parts
    )


def _states_of_object(variable: Variable, offset: int, condition: str, reader: Reader, program: Program) -> States:
    owner = Alias(reader, offset, path_of(variable, reader)[:1])
    if owner.path[0] in program.declared or is_held_here(owner):
        return frozenset({State(is_held=True)})
    outlook = outlook_at(Question(owner, condition), program, State())
    return outlook.likely if outlook.possible >= UNKNOWN else outlook.likely | outlook.possible


def check_object_comes_first(variable: Variable, out: Rewrite) -> None:
    """For a component that does not hold its object."""
    offset = out.construct.offset
    owner = Alias(out.dialect, offset, path_of(variable, out.dialect)[:1])
    states = _states_of_object(variable, offset, out.directive.value("if"), out.dialect, out.program)
    if not all(each.is_present for each in states) and (owner.is_parameter or not is_held(owner, out.program)):
        message = (
            f"`{variable.root}` may not be on the device yet, and OpenMP cannot add an object to its components: "
            f"map `{variable.root}` first, and let it go last"
        )
        out.remark(codes.MEANING, message)


def check_array_comes_first(variable: Variable, symbol: Symbol, out: Rewrite) -> None:
    """For one object. LLVM never unmaps it, and then cannot map an array that it is part of."""
    use, offset = out.dialect.project.shared(component_use), out.construct.offset
    if out.directive.name == "exit data" or type_name(symbol) not in use.array_types & use.deep_types:
        return
    alias = Alias(out.dialect, offset, path_of(variable, out.dialect))
    if not variable.subscripts and not _is_one_of_many(variable, alias):
        return
    states = _states_of_object(variable, offset, out.directive.value("if"), out.dialect, out.program)
    if not all(each.is_present for each in states):
        message = (
            f"if `{variable.text}` comes to the device before the array that it is part of, flang 22 aborts where "
            "that array is mapped, even after this has left; map the array first, and let it go last"
        )
        out.remark(codes.MEANING, message)


def object_was_mapped(component: Variable, offset: int, reader: Reader, program: Program) -> bool:
    """Whether a component's object may have been on the device at any time before, if only for one component's sake."""
    # Nothing changes between one directive or call and the next, and a type may have a hundred components.
    procedure, text = reader.heading_at(offset), reader.unit.text
    earlier = (each.end() for each in _EVENT.finditer(text, procedure.span.start if procedure else 0, offset))
    owner = path_of(component, reader)[:-1]
    key = reader.unit.path, procedure, max(earlier, default=0), owner
    known = reader.project.shared(_answers)
    if key not in known:
        symbol = reader.symbol_of(component._replace(parts=component.parts[:-1]), offset)
        members = (each.name for each in (members_of(symbol.type) or [] if symbol else []))
        paths = [owner[:length] for length in range(1, len(owner) + 1)]
        paths += [(*owner, each) for each in members if each in program.mapped_without_object]
        known[key] = any(was_ever_present(Alias(reader, offset, each), program) for each in paths)
    return known[key]


def _answers(_: Project) -> dict[object, bool]:
    return {}
