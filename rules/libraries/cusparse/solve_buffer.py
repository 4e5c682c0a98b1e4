"""hipsparseSpSM_solve wants the buffer that the analysis was given."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling

TRIGGERS = {"cusparseSpSM_solve"}

SOLVE_BUFFER = Rule(
    "SPARSE101",
    "sparse-solve-buffer",
    Severity.AUTOMATIC,
    why="cuSPARSE remembers the buffer from the analysis of a triangular solve. hipSPARSE takes it again.",
    before="void solve() {\n"
    "  cusparseSpSM_analysis(h, op, op, &one, a, b, c, type, algorithm, plan, buffer);\n"
    "  cusparseSpSM_solve(h, op, op, &one, a, b, c, type, algorithm, plan);\n}",
    after="hipsparseSpSM_solve(h, op, op, &one, a, b, c, type, algorithm, plan, buffer);",
    by_hand="Where the analysis is in another function, pass its buffer as the last argument.",
    changes_meaning=True,
)

_ARGUMENTS = 10


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, TRIGGERS):
        if len(call.arguments) != _ARGUMENTS:
            continue
        buffer = "" if keeps_cuda_spelling(project) else _analysis_buffer(unit, call)
        if buffer:
            edits, severity = [Edit.insert(call.arguments[-1].end, f", {buffer}")], None
        else:
            edits, severity = [Edit.keep(call.name)], Severity.MANUAL
        message = "hipsparseSpSM_solve also takes the buffer that the analysis was given, as its last argument"
        yield SOLVE_BUFFER.at(
            unit, call.name.start, message, edits, severity=severity, subject=call.name.name, library="cusparse"
        )


def _analysis_buffer(unit: CUnit, solve: Call) -> str:
    """That of the last analysis of the same descriptor, if it is in reach and has not been assigned to since."""
    descriptor = unit.code[slice(*solve.arguments[-1])]
    for analysis in reversed(list(unit.calls({"cusparseSpSM_analysis"}))):
        scope = scopes_of(unit).at(analysis.name.start)
        if not scope or not analysis.name.start < solve.name.start < scope.body.end:
            continue
        *_, analysed, buffer = ("", "", *(unit.code[slice(*argument)] for argument in analysis.arguments))
        between = unit.code[analysis.parentheses.end : solve.name.start]
        if analysed == descriptor and re.fullmatch(r"\w+", buffer):
            return "" if re.search(rf"&\s*{buffer}\b|\b{buffer}\s*[-+]?=(?!=)", between) else buffer
    return ""
