"""What a project's directives and regions do with the components of derived types, by name."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.frontends.fortran.records import members_of
from porter.ir.attributes import Attribute
from porter.ir.program import Storage, Symbol, Type
from porter.offload.directives.variables import Variable
from porter.offload.fortran.writing import plain
from porter.offload.inventory.constructs import Construct, constructs_of
from porter.offload.inventory.program import MAPPING_CLAUSES, moves_by_calls
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

INDIRECT = frozenset({Attribute.ALLOCATABLE, Attribute.POINTER})

_COMPONENT = re.compile(r"%\s*(\w+)")
_ASSIGNED = re.compile(r"%\s*(\w+)\s*(?:\((?:[^()]|\([^()]*\))*\)\s*)?=(?!=)")
_CALL = re.compile(r"\bcall\b(?:.*&\s*\n)*.*")


class Entry(NamedTuple):
    """A component in a directive that does not name its object too."""

    path: str
    offset: int
    variable: Variable
    condition: str


@dataclass
class ComponentUse:
    reached: set[str] = field(default_factory=set)  # in compute regions, by way of their objects
    written: set[str] = field(default_factory=set)  # on the device, perhaps
    updated: set[str] = field(default_factory=set)  # or attached: so the program takes them to be present
    places: Counter[tuple[str, str]] = field(default_factory=Counter)  # for a directive and a component's path
    objects: Counter[tuple[str, str]] = field(default_factory=Counter)  # directives that name components of an object
    entries: dict[tuple[str, str], list[Entry]] = field(default_factory=dict)  # by type and component
    object_entries: Counter[str] = field(default_factory=Counter)  # by type
    mapped_types: set[str] = field(default_factory=set)  # of the objects that data directives name
    fetched_types: set[str] = field(default_factory=set)  # of the objects that are copied back
    deep_types: set[str] = field(default_factory=set)  # with allocatable components, of objects that are mapped
    owner_types: set[str] = field(default_factory=set)  # those, and the types of the objects in them
    movable: set[str] = field(default_factory=set)  # their allocatable components
    roots: dict[str, list[Symbol]] = field(default_factory=dict)  # for a component, the objects it is mapped through
    mapped_shapes: set[frozenset[str]] = field(default_factory=set)  # `indirect_names` of what is mapped, or in part
    array_types: set[str] = field(default_factory=set)  # of the whole arrays of objects that data directives name
    maps_unknown_objects: bool = False  # of a type that cannot be found
    maps_objects: bool = False  # whole ones, that have allocatable or pointer components
    enters_aliases: bool = False  # dummy arguments or pointers, which may stand for any component

    def add(self, construct: Construct, reader: Reader) -> None:
        directive, body = construct.directive, construct.body
        if directive.compute and body:
            code = reader.unit.code[slice(*body)]
            self.reached.update(_COMPONENT.findall(code))
            self.written.update(_ASSIGNED.findall(code), _COMPONENT.findall(" ".join(_CALL.findall(code))))
        elif directive.name == "routine" and (routine := reader.heading_at(construct.offset)):
            self.written.update(_ASSIGNED.findall(reader.unit.code, *routine.span))
        self.updated.update(each.parts[-1].name.lower() for each in directive.variables("self", "device", "attach"))
        named = directive.variables(*MAPPING_CLAUSES, "delete")
        self.places.update((directive.name, path_text(each)) for each in named if each.is_member)
        self.objects.update({(directive.name, each.root.lower()) for each in named if each.is_member})
        for variable in (each for each in named if not (each.is_member and directive.compute)):
            root = reader.semantics.symbol(variable.root.lower(), construct.offset)
            if root and variable.is_member:
                self.roots.setdefault(variable.parts[-1].name.lower(), []).append(root)
            elif root:
                self.add_mapped(root)
                if variable in directive.variables("copy", "copyout"):
                    self.fetched_types.add(type_name(root))
        for variable in named if not directive.compute else ():
            symbol = reader.symbol_of(variable, construct.offset)
            self.mapped_types.update(map(type_name, [symbol, *held_by(symbol.type)]) if symbol else [])
            self.maps_objects |= not symbol or has_indirect_parts(symbol.type)
            self.add_pieces(variable, construct.offset, reader)
            self.enters_aliases |= directive.name == "enter data" and not variable.is_member and is_alias(symbol)
            if directive.name in ("data", "enter data"):
                self._add_entry(variable, construct, reader)
        for variable in (each for each in named if each.is_member and directive.compute):
            self._add_entry(variable, construct, reader)

    def add_pieces(self, variable: Variable, offset: int, reader: Reader) -> None:
        """Notes what of an object a data directive or a call maps."""
        symbol, root = reader.symbol_of(variable, offset), reader.semantics.symbol(variable.root.lower(), offset)
        if not symbol or not root:
            self.maps_unknown_objects |= variable.is_member or not variable.subscripts
        elif not (variable.is_member and symbol.attributes & INDIRECT) or has_indirect_parts(symbol.type):
            self.mapped_shapes.update(filter(None, (frozenset(indirect_names(each)) for each in (root, symbol))))
            if symbol.type.extents and not is_element(variable):
                self.array_types.add(type_name(symbol))

    def stays_on_host(self, owner: Symbol) -> bool:
        """Whether nothing maps such an object, or one that may hold it, extend it or lie in it, nor a direct part."""
        names = indirect_names(owner)
        return not self.maps_unknown_objects and not any(names <= each or each <= names for each in self.mapped_shapes)

    def add_mapped(self, symbol: Symbol) -> None:
        if type_name(symbol) not in self.deep_types:
            members = held_by(symbol.type)
            if allocatable := {each.name for each in members if Attribute.ALLOCATABLE in each.attributes}:
                self.deep_types.add(type_name(symbol))
                self.owner_types.update(map(type_name, [symbol, *members]))
                self.movable |= allocatable

    def _add_entry(self, variable: Variable, construct: Construct, reader: Reader) -> None:
        directive, root = construct.directive, reader.semantics.symbol(variable.root.lower(), construct.offset)
        objects = {each.root.lower() for each in directive.variables(*MAPPING_CLAUSES) if not each.is_member}
        if root and not variable.is_member:
            self.object_entries[type_name(root)] += 1
        elif root and len(variable.parts) == 2 and root.name not in objects:
            entry = Entry(reader.unit.path, construct.offset, variable, directive.value("if"))
            self.entries.setdefault((type_name(root), variable.parts[1].name.lower()), []).append(entry)


def component_use(project: Project) -> ComponentUse:
    """Get it through `project.shared`."""
    use = ComponentUse()
    for unit in project.fortran_saying("$acc", "acc_copyin", "acc_create"):
        if unit.words_starting("acc_copyin") or unit.words_starting("acc_create"):
            use.enters_aliases = use.maps_objects = True
        with suppress(UnreadableError):
            reader = reader_of(unit, project)
            for move in moves_by_calls(reader) if unit.has_word_starting("acc_") else ():
                use.add_pieces(move.variable, move.offset, reader)
            for construct in constructs_of(reader) if "acc" in unit.words else ():
                use.add(construct, reader)
    for member in use.reached & use.roots.keys():  # the port maps the object of such a component
        for root in use.roots[member]:
            if not use.stays_on_host(root):
                use.add_mapped(root)
    return use


def type_name(symbol: Symbol) -> str:
    return plain(symbol.type.spelling).partition("(")[2].removesuffix(")")


def held_by(kind: Type) -> list[Symbol]:
    """The components of a type, and of the objects that they hold. Each type counts once."""
    found, seen = list(members_of(kind) or []), {kind.spelling}
    for member in found:
        if Attribute.POINTER not in member.attributes and member.type.spelling not in seen:
            seen.add(member.type.spelling)
            found += members_of(member.type) or []
    return found


def indirect_names(owner: Symbol) -> set[str]:
    return {each.name for each in held_by(owner.type) if each.attributes & INDIRECT}


def has_indirect_parts(kind: Type) -> bool:
    return any(each.attributes & INDIRECT for each in held_by(kind))


def is_polymorphic(symbol: Symbol) -> bool:
    return symbol.type.spelling.lower().startswith("class")


def has_descriptor(owner: Symbol | None) -> bool:
    """With a component of such an object flang 22 copies the object's direct parts, and counts no reference to them."""
    if not owner:
        return False
    is_deferred = bool(owner.type.extents) and not any(owner.type.extents)
    return is_deferred or bool(owner.attributes & INDIRECT) or is_polymorphic(owner)


def is_alias(symbol: Symbol | None) -> bool:
    return (
        not symbol
        or symbol.storage is Storage.PARAMETER
        or bool(symbol.attributes & {Attribute.POINTER, Attribute.OVERLAID})
    )


def is_element(variable: Variable) -> bool:
    return bool(variable.subscripts) and all(each.second is None for each in variable.subscripts)


def path_text(variable: Variable) -> str:
    return "%".join(part.name.lower() for part in variable.parts)
