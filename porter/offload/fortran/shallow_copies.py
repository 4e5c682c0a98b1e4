"""Objects that leave the device. OpenACC copies back the object alone; OpenMP would copy its components too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from porter.frontends.fortran.records import members_of
from porter.ir.program import Shape, Symbol, Type
from porter.offload import codes
from porter.offload.fortran.component_use import ComponentUse, component_use, has_indirect_parts, held_by
from porter.offload.lowering.dialect import Item

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_WITHOUT_COPYING_BACK = {"tofrom": "to", "from": "to"}


def without_components(item: Item, symbol: Symbol | None, is_one_object: bool, out: Rewrite) -> Item:
    """The object is let go, and only what regions set in the object itself is fetched first."""
    if not symbol or item.kind not in _WITHOUT_COPYING_BACK or out.program.built_with_deep_copies:
        return item
    use = out.dialect.project.shared(component_use)
    allocatable = {each.name for each in held_by(symbol.type) if "allocatable" in each.attributes}
    if not allocatable or not allocatable & use.reached <= out.program.placed:
        return item  # only a deep copy can bring what the regions reach
    written = list(_written_parts(item.text, symbol.type, use))
    if written and not is_one_object:
        message = (
            f"OpenMP copies `{item.text}` back with its allocatable components, over what the host has put in them "
            "since; `update self` the parts that regions set, and `delete` it"
        )
        out.remark(codes.MEANING, message)
        return item
    kind = "release" if out.directive.name == "exit data" else _WITHOUT_COPYING_BACK[item.kind]
    return item._replace(kind=kind, depth=item.depth or 1, fetched_parts=tuple(written))


def _written_parts(text: str, kind: Type, use: ComponentUse) -> Iterator[str]:
    for member in members_of(kind) or []:
        if member.attributes & {"allocatable", "pointer"}:
            continue
        if has_indirect_parts(member.type) and member.type.shape is not Shape.ARRAY:
            yield from _written_parts(f"{text}%{member.name}", member.type, use)
        elif not use.written.isdisjoint(each.name for each in (member, *held_by(member.type))):
            yield f"{text}%{member.name}"
