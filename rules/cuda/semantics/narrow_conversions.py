"""Conversions in device code from a floating-point number to an integer of 8 or 16 bits."""

from collections.abc import Iterator

from porter.frontends.c.function_bodies import function_bodies
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import words_in
from porter.vendors.execution_spaces import device_words
from porter.vendors.names import is_gpu_source, uses_cuda
from porter.vendors.project import Project
from porter.vendors.types import types_in

from ._sides import runs_on_gpu

NARROW_CONVERSION = Rule(
    "MEAN788",
    "narrow-conversion",
    Severity.AUTOMATIC,
    why="NVIDIA clamps a floating-point number to 32 bits, and then keeps the low ones: as an `unsigned char`, -2.5 "
    "is 0 and 300.5 is 44. clang gives 254 for the first, or with the port's flags 255 for the second.",
    before="__device__ unsigned char grey(float x) { return (unsigned char)(x * 255); }",
    after="__device__ unsigned char grey(float x) { return (unsigned char)(unsigned)(x * 255); }",
    changes_meaning=True,
)

_SIGNED = {"char", "signed char", "short"}
_UNSIGNED = {"unsigned char", "unsigned short"}
_VECTORS = {f"{sign}{element}{length}" for sign in ("", "u") for element in ("char", "short") for length in "1234"}
_MAKERS = {f"make_{name}" for name in _VECTORS}
TRIGGERS = {"char", "short", "uchar", "ushort", "int8_t", "uint8_t", "int16_t", "uint16_t", *_VECTORS, *_MAKERS}
_BOUNDS = {"min", "fmin", "fminf", "clamp", "saturate", "__saturatef"}
_REALS = {"float", "double"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not is_gpu_source(unit, project):
        return
    types = types_in(unit, project)
    for head, body in unit.derived(function_bodies):
        if not _may_narrow(head, unit.seen_code[slice(*body)], project):
            continue
        function = syntax_of(unit).function_at(body.start)
        for node in function.walk() if function and runs_on_gpu(function, types.names) else ():
            for value, wide in _narrowed(node, types):
                if _is_unbounded_real(value, types) and uses_cuda(unit, project):
                    edits = [Edit.insert(value.start, f"({wide})", Rank.OPENS_OUTERMOST)]
                    if value.kind in (Op.BINARY, Op.CONDITIONAL, Op.ASSIGNMENT):
                        closing = Edit.insert(value.end, ")", Rank.CLOSES_OUTERMOST)
                        edits = [edits[0]._replace(text=f"({wide})("), closing]
                    message = "a number that is out of range converts as it does on NVIDIA"
                    yield NARROW_CONVERSION.at(unit, value.start, message, edits, subject="conversion")


def _may_narrow(head: str, body: str, project: Project) -> bool:
    """Whether this is device code that names a narrow type."""
    on_gpu = "__global__" in head or any(word in head for word in project.shared(device_words)) or "__device__" in body
    return on_gpu and any(part in head or part in body for part in ("char", "short", "int8_t", "int16_t"))


def _narrowed(node: Node, types: Types) -> Iterator[tuple[Expression, str]]:
    """Each value that a node turns into a narrow integer, with the 32-bit type of the same sign."""
    target: Expression | Declared | None = None
    value = None
    if isinstance(node, Declared) and node.kind is Entity.VARIABLE and not node.is_element:
        target, value = node, node.initialiser
    elif isinstance(node, Expression) and node.kind is Op.CALL and node.name in _MAKERS:
        yield from ((each, "unsigned" if node.name.startswith("make_u") else "int") for each in node.arguments)
    elif isinstance(node, Expression) and node.operands and (node.kind is Op.CAST or node.operator == "="):
        target, value = node if node.kind is Op.CAST else node.operands[0], node.operands[-1]
    elif isinstance(node, Expression) and node.kind is Op.CALL and node.name in TRIGGERS and len(node.arguments) == 1:
        target, value = node, node.arguments[0]
    elif isinstance(node, Statement) and node.kind is Form.RETURN:
        target, value = node.enclosing(Declared), node.expression
    if target and value and value.kind is not Op.LIST:
        if types.is_a(target, _SIGNED):
            yield value, "int"
        elif types.is_a(target, _UNSIGNED):
            yield value, "unsigned"


def _is_unbounded_real(value: Expression, types: Types) -> bool:
    """Where the code sets an upper bound itself, the port's flags give NVIDIA's result."""
    is_bounded = value.bare.kind is Op.LITERAL or not _BOUNDS.isdisjoint(words_in(value.text))
    return not is_bounded and bool(types.is_a(value, _REALS))
