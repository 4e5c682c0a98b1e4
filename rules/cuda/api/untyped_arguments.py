"""Arguments that CUDA's and AMD's templates take, where HIP's NVIDIA platform has only the C function."""

from collections.abc import Iterator

from porter.frontends.c.syntax.edits import prefixed
from porter.frontends.c.syntax.nodes import Expression
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling
from porter.vendors.types import types_in

# For each function, the position of its symbol.
_SYMBOLS = {"cudaMemcpyToSymbol": 0, "cudaMemcpyFromSymbol": 1, "cudaGetSymbolAddress": 1, "cudaGetSymbolSize": 1}
_SYMBOLS |= {"cudaMemcpyToSymbolAsync": 0, "cudaMemcpyFromSymbolAsync": 1}
TRIGGERS = {"cudaMallocAsync", *_SYMBOLS}

UNTYPED_ARGUMENT = Rule(
    "CUDA610",
    "untyped-argument",
    Severity.AUTOMATIC,
    why="On NVIDIA, HIP takes a symbol only by its address, and hipMallocAsync only a `void **`. "
    "Written so, the call suits both vendors.",
    before="__constant__ float scale;\nvoid set(float *value) { cudaMemcpyToSymbol(scale, value, 4); }",
    after="void set(float *value) { hipMemcpyToSymbol(HIP_SYMBOL(scale), value, 4); }",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in () if keeps_cuda_spelling(project) else vendor_calls(unit, project, TRIGGERS):
        name, position = call.name.name, _SYMBOLS.get(call.name.name, 0)
        if position >= len(call.arguments):
            continue
        argument = syntax_of(unit).expression_over(call.arguments[position])
        if name not in _SYMBOLS:
            edits = prefixed(argument, "(void **)") if argument.operator == "&" else []
        elif _is_single_variable(types_in(unit, project), argument):
            edits = Edit.around_argument(argument.span, "HIP_SYMBOL(")
        else:
            continue
        if edits:
            message = f"{unit.quote(*argument.span)} is passed as both of HIP's platforms take it"
            yield UNTYPED_ARGUMENT.at(unit, argument.start, message, edits, subject=name, library="cuda")


def _is_single_variable(types: Types, symbol: Expression) -> bool:
    """In the GPU's memory. An array gives its address by itself."""
    variables = (each for each in types.names.meanings(symbol) if not each.extents)
    return any(not types.names.specifiers(each).isdisjoint(("__device__", "__constant__")) for each in variables)
