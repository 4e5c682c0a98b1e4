"""Maps of derived types.

OpenACC maps an object shallowly, and each allocatable component when it is named. OpenMP 5 maps the components with
the object, so a later map of one finds it present and copies nothing unless it says `always`. And once a part of an
object is on the device, OpenMP cannot add another, so the object goes first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from porter.frontends.fortran.records import members_of
from porter.ir.program import Shape, Symbol
from porter.offload import codes
from porter.offload.directives.variables import Variable
from porter.offload.fortran.component_counts import is_copy_due
from porter.offload.fortran.component_use import (
    INDIRECT,
    component_use,
    has_descriptor,
    has_indirect_parts,
    indirect_names,
    is_alias,
    is_element,
    is_polymorphic,
    path_text,
    type_name,
)
from porter.offload.fortran.data_alone import is_lone_component
from porter.offload.fortran.early_components import (
    check_array_comes_first,
    check_object_comes_first,
    has_early_components,
    holds_its_object,
)
from porter.offload.fortran.object_arrays import with_subscripts
from porter.offload.fortran.shallow_copies import reference_that_counts, without_components
from porter.offload.inventory.aliases import Alias, path_of
from porter.offload.inventory.pieces import piece_of
from porter.offload.inventory.program import MAPPING_CLAUSES, Program
from porter.offload.lowering.dialect import Item
from porter.offload.lowering.maps import STRUCTURED
from porter.offload.reading.base import Reader

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_OBJECT = 1  # the depth of its item


def items_for(variable: Variable, symbol: Symbol | None, kind: str, out: Rewrite) -> list[Item]:
    """For an object or a component in a data clause."""
    directive = out.directive
    if directive.name == "update":
        if symbol and has_indirect_parts(symbol.type):
            return _direct_parts(variable, symbol, kind, out)
        return [Item(kind, variable.text)]
    if not variable.is_member:
        return _object_items(variable, symbol, kind, out)
    if not directive.compute and is_lone_component(variable, out.construct.offset, out.dialect):
        return [Item(kind, variable.text)]
    return _component_items(variable, symbol, kind, out)


def _object_items(variable: Variable, symbol: Symbol | None, kind: str, out: Rewrite) -> list[Item]:
    directive = out.directive
    named = directive.variables(*MAPPING_CLAUSES, "delete")
    is_deep = symbol is not None and has_indirect_parts(symbol.type)
    # On a `target` construct flang leaves out an object's other components once it maps an allocatable one.
    # gfortran 16 crashes on such an object in a `target data` that has an `if`.
    is_apart = any(_holds(variable, each) for each in named) or (is_deep and (directive.compute or directive.has("if")))
    if kind == "alloc" and is_deep and variable in named:
        kind = "to"  # flang finds the components by the descriptors in the device's copy
    item = Item(kind, variable.text, depth=_OBJECT if is_apart else 0)
    is_one_object = is_element(variable) or (symbol is not None and symbol.type.shape is not Shape.ARRAY)
    if symbol and is_one_object and variable in directive.variables(*MAPPING_CLAUSES):
        check_array_comes_first(variable, symbol, out)
    item = without_components(item, variable, symbol, is_one_object, out)
    if not directive.compute and (counting := reference_that_counts(variable, symbol, out)):
        return [item._replace(depth=_OBJECT), counting._replace(depth=_OBJECT + 1)]
    return [item]


def _component_items(variable: Variable, symbol: Symbol | None, kind: str, out: Rewrite) -> list[Item]:
    directive = out.directive
    named = directive.variables(*MAPPING_CLAUSES, "delete")
    holders = [each for each in named if _holds(each, variable)]
    is_holder = any(_holds(variable, each) for each in named)
    is_mapped_here = not directive.compute or (variable in named and not holders)
    if is_mapped_here and holds_its_object(variable, out.construct.offset, out.dialect, out.program):
        added = [Item("release" if directive.name == "exit data" else "to", variable.root, depth=-1)]
    else:
        added = [] if holders else _missing_object(variable, out)
    is_new = _comes_with_object(variable, bool(holders or added), out)
    if not holders and not added and _may_precede_object(variable, out):
        check_object_comes_first(variable, out)
    # It may have been allocated since its object was mapped, and flang's `map` would leave the old bounds.
    refreshed = is_new and not holders and _may_be_late(variable, symbol, out)
    always = is_new and kind in ("to", "from", "tofrom")
    by_update = has_descriptor(out.dialect.semantics.symbol(variable.root.lower(), out.construct.offset))
    is_deep = holders or added or is_holder or refreshed or (always and by_update)
    is_deep = is_deep or takes_no_components(variable.root.lower(), out)
    own_depth = _OBJECT + len(variable.parts) - (0 if by_update else 1)  # behind the reference that counts
    depth = own_depth if is_deep else 0
    item = Item(kind, variable.text, depth=depth, always=always, refreshed=refreshed, always_by_update=by_update)
    if (
        directive.name == "data"
        and kind in ("from", "tofrom")
        and variable.parts[-1].name.lower() in out.program.entered
    ):
        is_last = _comes_with_object(variable, bool(holders or added), out, at_end=True)
        if is_last != is_new:
            item = item._replace(always_back=is_last, depth=own_depth)
    return [item, *added]


def shares_count(variable: Variable, offset: int, finalizes: bool, reader: Reader, program: Program) -> bool:
    if is_lone_component(variable, offset, reader):
        return False
    if variable.is_member:  # flang would delete a component's object with it
        return (finalizes and bool(program.placed)) or holds_its_object(variable, offset, reader, program)
    return bool(program.mapped_without_object) and has_early_components(
        reader.symbol_of(variable, offset), reader, program
    )


def _may_precede_object(variable: Variable, out: Rewrite) -> bool:
    """Whether the program maps its object too, but not ahead of it in the same procedure."""
    directive = out.directive
    is_entry = directive.name not in ("declare", "exit data") and variable in directive.variables(*MAPPING_CLAUSES)
    if not is_entry or variable.parts[-1].name.lower() not in out.program.mapped_without_object:
        return False
    root = out.dialect.semantics.symbol(variable.root.lower(), out.construct.offset)
    return root is not None and type_name(root) in out.dialect.project.shared(component_use).mapped_types


def _is_mapped_in_several_places(member: str, out: Rewrite) -> bool:
    """By name."""
    places = out.dialect.project.shared(component_use).places
    own = {(name, path): count for (name, path), count in places.items() if path.endswith("%" + member)}
    entries = sum(count for (name, _), count in own.items() if name != "exit data")
    return entries > 1


def _may_be_late(variable: Variable, symbol: Symbol | None, out: Rewrite) -> bool:
    if not symbol or not symbol.attributes & INDIRECT or is_element(variable):
        return False
    if out.directive.name in ("enter data", "exit data"):
        return out.directive.name == "enter data"
    root, lasting = variable.root.lower(), out.program.entered | out.program.declared
    if variable in out.directive.variables("present", "no_create"):
        return False
    return root in lasting or (bool(lasting) and _is_borrowed(root, out))


def _holds(outer: Variable, inner: Variable) -> bool:
    return path_text(inner).startswith(path_text(outer) + "%")


def _direct_parts(variable: Variable, symbol: Symbol, kind: str, out: Rewrite) -> list[Item]:
    """An update of a whole object would overwrite the addresses in it."""
    message = f"as in OpenACC, this moves `{variable.text}` without its allocatable and pointer components"
    out.remark(codes.MEANING, message + "; name those too if the build relied on deep copies")
    members = members_of(symbol.type) or []
    direct = (each for each in members if not each.attributes & INDIRECT and not has_indirect_parts(each.type))
    return [Item(kind, f"{with_subscripts(variable, symbol)}%{each.name}") for each in direct]


def _missing_object(variable: Variable, out: Rewrite) -> list[Item]:
    """The object of a component that is mapped alone, if regions reach it or its like through the object."""
    use, name = out.dialect.project.shared(component_use), out.directive.name
    member, root = variable.parts[-1].name.lower(), variable.root.lower()
    if out.directive.compute or not is_alone(root, member, out):
        return []
    owner = out.dialect.semantics.symbol(root, out.construct.offset)
    if use.reached.isdisjoint({member, *(indirect_names(owner) if owner else ())}):
        return []
    entered, left = use.objects["enter data", root], use.objects["exit data", root]
    if name in ("data", "declare") or left in (0, entered):
        return [Item("release" if name == "exit data" else "to", variable.root, depth=_OBJECT)]
    if name == "enter data" and not may_be_callers(root, out):
        message = f"OpenMP needs `{variable.root}` on the device before its components: `enter data copyin` it first"
        out.remark(codes.MEANING, message + ", `delete` it last, and port again")
    return []


def _is_borrowed(root: str, out: Rewrite) -> bool:
    """Whether other code may know the object by another name."""
    return is_alias(out.dialect.semantics.symbol(root, out.construct.offset))


def may_be_callers(root: str, out: Rewrite) -> bool:
    """Whether other code maps objects of its type, and may know it by another name."""
    symbol = out.dialect.semantics.symbol(root, out.construct.offset)
    mapped = out.dialect.project.shared(component_use).mapped_types
    return symbol is not None and is_alias(symbol) and type_name(symbol) in mapped


def takes_no_components(root: str, out: Rewrite) -> bool:
    """gfortran 16 crashes on a `target` with an `if` that maps a component of a polymorphic object."""
    symbol = out.dialect.semantics.symbol(root, out.construct.offset)
    return (
        symbol is not None
        and is_polymorphic(symbol)
        and bool(out.directive.compute)
        and out.directive.has("if", "self")
    )


def is_alone(root: str, member: str, out: Rewrite) -> bool:
    """Whether the program maps a component, but not its object."""
    program = out.program
    return root not in program.placed and member in (
        program.members_alone if _is_borrowed(root, out) else program.placed
    )


def _surely_meet(first: Variable, second: Variable, out: Rewrite) -> bool:
    place = Alias(out.dialect, out.construct.offset, path_of(first, out.dialect))
    return piece_of(first, place).surely_meets(piece_of(second, place))


def _comes_with_object(variable: Variable, has_object: bool, out: Rewrite, at_end: bool = False) -> bool:
    """Whether the component is new to the device for OpenACC, while OpenMP may have mapped it with its object."""
    program, directive = out.program, out.directive
    member = variable.parts[-1].name.lower()
    held = (each for data in out.around for each in data.directive.variables(*STRUCTURED))
    if any(path_text(each) == path_text(variable) and _surely_meet(each, variable, out) for each in held):
        return False
    is_borrowed = _is_borrowed(variable.root.lower(), out)
    use = out.dialect.project.shared(component_use)
    may_be_placed = is_borrowed or any(part.name.lower() in program.placed for part in variable.parts[:-1])
    if not has_object and not (may_be_placed and use.maps_objects):
        return False
    symbol = out.dialect.symbol_of(variable, out.construct.offset)
    if symbol and not symbol.attributes & INDIRECT and member not in program.members_alone:
        return False
    has_several_entries = _is_mapped_in_several_places(member, out)
    may_repeat = has_several_entries or directive.name in ("enter data", "exit data")
    if may_repeat and directive.has("copy", "copyin", "copyout"):
        is_due = is_copy_due(variable, out, at_end, has_several_entries)
        if is_due is not None:
            return is_due
    if directive.compute:
        return member not in program.placed
    if directive.name != "data":
        return True
    places = use.places
    if is_borrowed:  # it may be any object, and a caller may hold it
        return (
            member not in program.entered
            and sum(n for (d, p), n in places.items() if d == "data" and p.endswith("%" + member)) == 1
        )
    return not places["enter data", path_text(variable)]
