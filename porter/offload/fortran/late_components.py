"""A component that was allocated after its object was mapped. Only a `target update` of it brings its bounds.

Where its object has a descriptor flang 22 would update all of that, so a name without one stands in for the object.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from porter.frontends.fortran.records import members_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Line
from porter.ir.program import Symbol
from porter.offload import codes
from porter.offload.directives.variables import Variable
from porter.offload.fortran.component_use import INDIRECT, component_use, is_polymorphic, type_name
from porter.offload.fortran.data_alone import lies_behind_descriptor
from porter.offload.fortran.writing import fresh_name, pointer_to, within
from porter.offload.inventory.calls import files_like
from porter.offload.lowering.dialect import omp

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite


def update_with_bounds(variable: Variable, unit: FortranUnit, out: Rewrite) -> list[Line]:
    offset, direct = out.construct.offset, [omp(f"target update to({variable.text})")]
    if not lies_behind_descriptor(variable, offset, out.dialect):
        return direct
    name, owner = fresh_name("owner", unit), variable.base.rpartition("%")[0]
    update = [omp(f"target update to({name}{variable.text.removeprefix(owner)})")]
    through_name = within(f"associate ({name} => {owner.strip()})", update, "end associate")
    symbol = out.dialect.symbol_of(variable._replace(parts=variable.parts[:-1]), offset)
    if not symbol or not is_polymorphic(symbol):
        return through_name
    # An associate name of a polymorphic object has a descriptor too.
    part = _part_at_stake(symbol, out)
    if part and _can_declare_its_type(symbol, unit, out):
        view = fresh_name("plain", unit)
        lines = [
            *pointer_to(owner.strip(), view, f"type({type_name(symbol)})"),
            *within(f"associate ({name} => {view})", update, "end associate"),
        ]
        return within("block", lines, "end block")
    if part:
        message = (
            f"flang 22 copies all of the polymorphic `{owner.strip()}` to the device with its component; "
            f"check that a direct part such as `{part}` is the same on both sides by now"
        )
        out.remark(codes.MEANING, message)
    return direct if len(variable.parts) == 2 and not symbol.type.extents else through_name


def _part_at_stake(owner: Symbol, out: Rewrite) -> str:
    """A direct part whose value on the device matters: a region uses it, or it may come back to the host."""
    use = out.dialect.project.shared(component_use)
    direct = [each.name for each in members_of(owner.type) or [] if not each.attributes & INDIRECT]
    fetched = direct if type_name(owner) in use.fetched_types else ()
    uses = use.written, use.updated, fetched, use.reached
    return next((each for named in uses for each in direct if each in named), "")


def _can_declare_its_type(owner: Symbol, unit: FortranUnit, out: Rewrite) -> bool:
    """The type's name is known where the procedure declares the object with it."""
    procedure, project, name = out.dialect.heading_at(out.construct.offset), out.dialect.project, type_name(owner)
    abstract = re.compile(rf"\babstract\b[^:]*::[\s&]*{re.escape(name)}\b")
    is_abstract = any(abstract.search(project.unit(path).code) for path in files_like(unit.path, [name], project))
    return procedure is not None and owner.name in procedure.parameters and not is_abstract
