"""What Fortran's variables come to in data clauses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Line
from porter.ir.program import Shape, Statement, Storage, Symbol
from porter.offload.directives.variables import Variable, parse_variable
from porter.offload.fortran.derived_types import items_for, takes_no_components, update_through_owner
from porter.offload.fortran.sections import mapped_section, packed_update
from porter.offload.fortran.writing import within
from porter.offload.lowering.dialect import Item, omp
from porter.offload.lowering.maps import STRUCTURED, condition_of

if TYPE_CHECKING:
    from porter.offload.compute.region import Region
    from porter.offload.lowering.rewrite import Rewrite


def items(variable: Variable, kind: str, unit: FortranUnit, out: Rewrite) -> list[Item]:
    if variable.text.startswith("/"):
        return [Item(kind, variable.text)]
    offset = out.construct.offset
    symbol, root = out.dialect.symbol_of(variable, offset), out.dialect.semantics.symbol(variable.root.lower(), offset)
    if root and root.storage is Storage.CONSTANT:
        return []  # OpenMP maps only variables, and the compiler takes constants along
    if is_equivalenced(symbol) and variable in out.directive.variables("present"):
        return []  # no `declare target` can have put it there, so each launch finds it or brings it
    is_object = symbol and (symbol.type.element or symbol.type).shape is Shape.RECORD
    is_found = is_object or out.directive.name == "data" or takes_no_components(variable.root.lower(), out)
    if is_found and variable in out.directive.variables("present"):
        return []  # each launch finds it by itself
    if symbol and "assumed_size" in symbol.attributes and not variable.subscripts:
        return [Item(kind, _first_element(variable.text, symbol))]
    if variable.subscripts and out.directive.name != "update":
        kind, text = mapped_section(variable, symbol, kind, unit, out)[:2]
        variable = variable._replace(text=text)
    return items_for(variable, symbol, kind, out) if variable.is_member or is_object else [Item(kind, variable.text)]


def update_by_statements(item: Item, unit: FortranUnit, out: Rewrite) -> list[Line]:
    variable = parse_variable(item.text)
    lines = packed_update(variable, item.kind, unit, out) if variable.subscripts else []
    lines = lines or update_through_owner(variable, item.kind, unit, out)
    is_declared = item.kind == "to" and variable.root.lower() in out.program.declared
    if is_declared and is_equivalenced(out.dialect.symbol_of(variable, out.construct.offset)):
        entering = omp(f"target enter data map(alloc: {variable.base})")
        lines = [entering, *(lines or [omp(f"target update to({variable.text})")])]
    return within(f"if ({condition_of(out)}) then", lines, "end if") if lines and condition_of(out) else lines


def is_equivalenced(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.storage is Storage.GLOBAL and "overlaid" in symbol.attributes


def assumed_size_arrays(region: Region, statements: Sequence[Statement]) -> list[Item]:
    """They must be present, and OpenMP must be given a section by which to find them."""
    visible = region.names(region.visible(*STRUCTURED))
    on_device = region.names(region.visible("deviceptr"))
    return [
        Item(
            "alloc",
            named.text if named and named.subscripts else _first_element(region.dialect.spelling(use), use.symbol),
        )
        for name, use in region.usage(statements).variables.items()
        if use.symbol and "assumed_size" in use.symbol.attributes and name not in on_device
        for named in [visible.get(name)]
    ]


def strings(region: Region, statements: Sequence[Statement]) -> list[Item]:
    """flang garbles a string that is not mapped."""
    return [
        Item("to", region.dialect.spelling(use))
        for use in region.usage(statements).variables.values()
        if use.symbol and use.symbol.type.base == "character" and use.symbol.storage is not Storage.CONSTANT
        if not use.written
    ]


def _first_element(name: str, symbol: Symbol) -> str:
    rank = len(symbol.type.extents)
    first = f"lbound({name}, {rank})"
    return f"{name}({', '.join([*':' * (rank - 1), f'{first}:{first}'])})"
