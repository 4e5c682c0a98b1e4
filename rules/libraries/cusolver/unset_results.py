"""Results that cuSOLVER gives and rocSOLVER leaves as they were."""

from collections.abc import Iterator

from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import words_in
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project

UNSET_RESULT = Rule(
    "SOLV801",
    "solver-result-not-set",
    Severity.REVIEW,
    why="rocSOLVER has no iterative refinement, and does not compute the residual of an approximate SVD. hipSOLVER "
    "takes the arguments for these, and never writes to them.",
    before="int steps(cusolverDnHandle_t h, double *a, double *b, double *x, int n) {\n"
    "  cusolverDnDDgels(h, 4, 4, 1, a, 4, b, 4, x, 4, 0, 0, &n, 0);\n  return n;\n}",
    by_hand="Give the variable a value first, and do not let it decide anything on AMD.",
)

# By function: the argument, counted from the end, and what it stands for.
_UNSET = {
    **{f"cusolverDn{t}{t}{name}": (2, "the iterations") for t in "SDCZ" for name in ("gels", "gesv")},
    **{f"cusolverDn{t}gesvdaStridedBatched": (2, "the residuals") for t in "SDCZ"},
}
TRIGGERS = set(_UNSET)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, TRIGGERS):
        position, meaning = _UNSET[call.name.name]
        function = syntax_of(unit).function_at(call.name.start)
        result = unit.code[slice(*call.arguments[-position])] if len(call.arguments) > position else ""
        later = unit.code[call.parentheses.end : function.end] if function else ""
        if not result.startswith("&") or not words_in(result).isdisjoint(words_in(later)):
            message = f"hipSOLVER does not write {meaning} to {result} on AMD"
            yield UNSET_RESULT.at(unit, call.name.start, message, subject=call.name.name, library="cusolver")
