"""Makes a C or C++ file clear the host memory that it allocates, and tell the recording code how much that is."""

from collections.abc import Iterator

from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Rank
from porter.ir.source import Span

_REPLACED = ("malloc", "calloc", "realloc")
# The place of the size among the arguments, and whether the memory is the device's.
_SIZED = {
    "aligned_alloc": (1, False),
    "acc_malloc": (0, True),
    "porter_acc_malloc": (0, True),
    "omp_target_alloc": (0, True),
}
_FREEING = ("free", "acc_free", "porter_acc_free", "omp_target_free")
_NUMBER_WORDS = frozenset("float double int long short unsigned char bool size_t".split())


def wrapped(span: Span, opening: str, closing: str = ")") -> list[Edit]:
    """Of edits that meet at an offset, that of the longer span goes outside."""
    length = span.end - span.start
    return [Edit.insert(span.start, opening, Rank.OPENS_BODY - length), Edit.insert(span.end, closing, length)]


def cleared_allocations(unit: CUnit) -> Iterator[Edit]:
    for call in _calls(unit, {"malloc"}):
        yield Edit(call.operands[0].site.start, call.operands[0].site.end, "calloc")
        yield Edit.insert(call.brackets.end - 1, ", 1", Rank.FURTHER_ARGUMENTS)
    for allocation in _new_arrays(unit):
        if allocation.type and _NUMBER_WORDS.issuperset(allocation.type.name.split()):
            yield Edit.insert(allocation.end, "()", Rank.CLOSES_INNERMOST)


def tracked_allocations(unit: CUnit, regions: list[Span]) -> Iterator[Edit]:
    """`regions` run on the device, where the recording code cannot be called."""

    def on_host(node: Expression) -> bool:
        return not any(region.holds(node.start) for region in regions)

    for call in filter(on_host, _calls(unit, {*_REPLACED, *_SIZED, *_FREEING})):
        if call.name in _REPLACED:
            yield Edit(*call.operands[0].span, f"porter_trace_{call.name}")
        elif call.name in _FREEING:
            yield from wrapped(call.arguments[0].span, "porter_trace_freed(")
        elif len(call.arguments) > _SIZED[call.name][0]:
            size, is_on_device = _SIZED[call.name]
            yield from wrapped(call.arguments[size].span, "porter_trace_asks(")
            yield from wrapped(call.span, "porter_trace_sized(", f", {int(is_on_device)})")
    for allocation in filter(on_host, _new_arrays(unit)):
        yield from wrapped(allocation.operands[0].span, "porter_trace_asks(")
        yield from wrapped(allocation.span, "porter_trace_new(", "())")
    for site in unit.sites({"delete"}):
        deletion = syntax_of(unit).expression_at(site.start)
        if deletion and deletion.kind is Op.PREFIX and deletion.operands and on_host(deletion):
            operand = deletion.operands[0]
            if "[" in unit.code[site.end : operand.start]:
                yield from wrapped(operand.span, " porter_trace_deleted(")


def _calls(unit: CUnit, names: set[str]) -> Iterator[Expression]:
    """Those of the C library's functions, not of members or namespaces with the same names."""
    syntax = syntax_of(unit)
    for site in unit.sites(names):
        name = syntax.name_at(site)
        is_plain = name and name.kind is Op.NAME and name.qualifiers in ((), ("",), ("std",))
        if name and is_plain and name.call and name.call.arguments and not device_function_at(unit, site.start):
            is_own = any(syntax.declared_at(each.start) for each in unit.derived(CUnit.sites, frozenset({site.name})))
            if not is_own:
                yield name.call


def _new_arrays(unit: CUnit) -> Iterator[Expression]:
    """Each plain `new T[n]`."""
    for site in unit.sites({"new"}):
        node = syntax_of(unit).expression_at(site.start)
        if not (node and node.kind is Op.NEW and len(node.operands) == 1) or device_function_at(unit, site.start):
            continue
        is_placed = unit.code[site.end : node.end].lstrip().startswith("(")
        if node.text.endswith("]") and not is_placed:
            yield node
