"""Members whose data is mapped while their object may not be.

LLVM 19, which ROCm 6.4 builds on, maps the pointer as a part of the object, and aborts at a launch that maps it all.
So the data is mapped through a local pointer, and the member is attached in case its object is present after all.
"""

import re

from porter.ir.pragmas import Kind, Line
from porter.ir.program import Shape, Storage, Symbol
from porter.offload import codes
from porter.offload.c.snapshots import copy_of, name_for_copy
from porter.offload.directives.variables import Variable
from porter.offload.inventory.constructs import constructs_of
from porter.offload.lowering.dialect import Item, MemberPointers
from porter.offload.lowering.maps import STRUCTURED
from porter.offload.lowering.rewrite import Rewrite


def member_pointers(items: list[Item], out: Rewrite) -> MemberPointers:
    variables = out.directive.variables(*STRUCTURED, "delete")
    named = {each.base for each in variables}
    members = {each.base: each for each in variables if _is_loose(each, named, out)}
    held = [base for base, each in members.items() if _may_have_present_owner(each, out)]
    if held:
        out.needs.append("openacc_runtime/attach")

    def renamed(item: Item) -> Item:
        base, bracket, rest = item.text.partition("[")
        is_member = base.strip() in members
        return (
            item._replace(text=name_for_copy(base.strip()) + bracket + rest, depth=item.depth or 1)
            if is_member
            else item
        )

    return MemberPointers(
        list(map(renamed, items)),
        list(map(copy_of, members)),
        [Line(Kind.CODE, f"porter_acc_attach((void *)&{base});") for base in held],
        [Line(Kind.CODE, f"porter_acc_detach_if_gone((void *)&{base});") for base in held],
    )


def _is_loose(variable: Variable, named: set[str], out: Rewrite) -> bool:
    """Whether it is a pointer in an object that is not known to be on the device."""
    program, member = out.program, variable.parts[-1].name
    can_be_member = variable.is_member or not out.dialect.unit.path.endswith(".c")
    if not can_be_member or not re.fullmatch(r"\w+(?:(?:\.|->)\w+)?", variable.base):
        return False
    owner = variable.root if variable.is_member else "this"
    around = {each.base for data in out.around for each in data.directive.variables(*STRUCTURED)}
    if owner in named | around or (owner != "this" and owner in program.placed):
        return False
    symbol = out.dialect.symbol_of(variable, out.construct.offset)
    if not symbol or symbol.type.shape is not Shape.POINTER or symbol.storage is not Storage.MEMBER:
        return False
    # `enter data` and `exit data` must agree, wherever each stands, since LLVM counts references to the object too.
    is_entered_with_owner = member in program.entered and not program.placed.isdisjoint(program.owners.get(member, ()))
    return not is_entered_with_owner or not _may_have_present_owner(variable, out)


def _may_have_present_owner(member: Variable, out: Rewrite) -> bool:
    """Under another name."""
    owner = out.dialect.semantics.symbol(member.root, out.construct.offset) if member.is_member else None
    is_own = owner and owner.storage is Storage.LOCAL and owner.type.shape is Shape.RECORD
    return not (owner and is_own and "reference" not in owner.attributes)


def reattached(out: Rewrite) -> list[Line]:
    """OpenACC attaches a member at every clause that names it. OpenMP does so only if it or its object is new."""
    program, lines = out.program, []
    variables = out.directive.variables(*STRUCTURED)
    named = {each.base for each in variables}
    around = {each.base for data in out.around for each in data.directive.variables(*STRUCTURED)}
    for variable in (each for each in variables if not (out.directive.compute and each.base in around)):
        member = variable.parts[-1].name
        if member not in program.mapped_without_object or len(variable.subscripts) > 1:
            continue
        symbol = out.dialect.symbol_of(variable, out.construct.offset)
        is_member = symbol is not None and symbol.storage is Storage.MEMBER and symbol.type.shape is Shape.POINTER
        if is_member and (out.directive.compute or not _is_loose(variable, named, out)):
            lines += out.dialect.attach(variable._replace(text=variable.base), True, out)
    return lines


def check_copy_back(variable: Variable, symbol: Symbol, out: Rewrite) -> None:
    """OpenMP restores the host's pointers in an object only if it attached them itself."""
    record = symbol.type.element if symbol.type.shape is not Shape.RECORD else symbol.type
    if not record or record.shape is not Shape.RECORD:
        return
    members = (out.dialect.semantics.member(record, name) for name in sorted(out.program.mapped_without_object))
    pointer = next((each for each in members if each and each.type.shape is Shape.POINTER), None)
    if pointer and not _is_mapped_before_its_members(variable, out):
        message = (
            f"if `{pointer.name}` was mapped before its object, copying `{variable.base}` back leaves a device address "
            "in it; `update self` the other members, and copy the object in only"
        )
        out.remark(codes.MEANING, message)


def _is_mapped_before_its_members(variable: Variable, out: Rewrite) -> bool:
    """Whether it is a local object that no directive or call has been given before it goes to the device."""
    root = out.dialect.semantics.symbol(variable.root, out.construct.offset)
    if not root or root.storage is not Storage.LOCAL or root.type.shape is Shape.POINTER:
        return False
    entries = [
        each.offset
        for each in constructs_of(out.dialect)
        if root.offset < each.offset <= out.construct.offset and each.directive.name != "exit data"
        if any(named.base == variable.base for named in each.directive.variables("copy", "copyin", "copyout", "create"))
    ]
    if not entries or "reference" in root.attributes:
        return False
    before = out.dialect.unit.text[root.offset : entries[-1]]
    return not re.search(rf"(?:\(|&\s*)[^;{{}}]*\b{root.name}\b", before)
