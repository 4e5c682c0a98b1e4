"""`allocate` and `deallocate` of device data, and of objects that hold some."""

from porter.frontends.fortran.expressions import type_of
from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.lone import Lone
from porter.ir.program import Element, Expression, Shape
from porter.ir.source import Span
from porter.offload.fortran.writing import code

from .arguments import Sorter
from .change import Change
from .lifetimes import device_components
from .moves import ALLOCATE, COPY_IN, RELEASE, TO_HOST, Move, directives, entering, not_yet
from .sections import move_of


def port_allocation(change: Change, statement: SourceStatement, lone: Lone) -> None:
    file = change.file
    options = {each.keyword: each for each in lone.options}
    sorter = Sorter(change, reduces=False)
    for item in lone.items:
        sorter.locate(item.value)
    if "source" in options:
        sorter.read(options["source"].value)
    ahead = [move_of(file, each, TO_HOST) for each in sorter.needs.values]
    behind = []
    for variable in (_without_bounds(item.value) for item in lone.items):
        datum = file.datum(variable)
        if lone.action == "deallocate":
            ahead += [Move(RELEASE, file.text(variable), datum.guard)] if datum else _held(change, variable)
        elif datum:
            behind.append(entering(file, COPY_IN if "source" in options else ALLOCATE, datum))
    lines = directives(file, not_yet(file, behind, statement, is_behind=True))
    if pinned := options.get("pinned"):
        change.remove(Span(file.unit.joined.rindex(",", lone.span.start, pinned.span.start), pinned.span.end))
        lines.append(code(f"{file.text(pinned.value)} = .true."))
    change.around(lone.span, directives(file, not_yet(file, ahead, statement, is_behind=False)), lines)


def _without_bounds(node: Expression) -> Expression:
    return node.base if isinstance(node, Element) else node


def _held(change: Change, variable: Expression) -> list[Move]:
    """The device arrays that go with an object."""
    kind, text = type_of(variable), change.file.text(variable)
    components = device_components(text, kind.element or kind)
    if components and kind.shape is Shape.ARRAY:
        change.remark(
            f"deallocate `{components[0].rpartition('%')[2]}` in each element first, or its device memory stays"
        )
        return []
    return [Move(RELEASE, each) for each in components]
