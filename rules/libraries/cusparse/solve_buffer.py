"""hipsparseSpSM_solve wants the buffer that the analysis was given."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.project.c_names import names_in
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
        buffer = "" if keeps_cuda_spelling(project) else _analysis_buffer(unit, project, call)
        if buffer:
            edits, severity = [Edit.insert(call.arguments[-1].end, f", {buffer}")], None
        else:
            edits, severity = [Edit.keep(call.name)], Severity.MANUAL
        message = "hipsparseSpSM_solve also takes the buffer that the analysis was given, as its last argument"
        yield SOLVE_BUFFER.at(
            unit, call.name.start, message, edits, severity=severity, subject=call.name.name, library="cusparse"
        )


def _analysis_buffer(unit: CUnit, project: Project, solve: Call) -> str:
    """That of the last analysis of the same descriptor, if that always runs first and the variable has not changed."""
    syntax, names = syntax_of(unit), names_in(unit, project)
    descriptor = syntax.expression_over(solve.arguments[-1])
    analyses = (
        each
        for each in unit.calls({"cusparseSpSM_analysis"})
        if each.name.start < solve.name.start and len(each.arguments) > _ARGUMENTS
        if unit.code[slice(*each.arguments[-2])] == descriptor.text
    )
    for analysis in list(analyses)[-1:]:
        buffer = syntax.expression_over(analysis.arguments[-1])
        block = syntax.statement_at(analysis.name.start).parent
        if buffer.kind is not Op.NAME or not block or not block.span.holds(solve.name.start):
            return ""
        # In a loop, what follows the solve also comes before the next one.
        end = next(each.end for each in block.children if each.end > solve.name.start)
        later = (each for each in block.walk() if isinstance(each, Expression) and buffer.end < each.start < end)
        is_changed = any(
            each.is_written or each.operand_of(Op.PREFIX, "&") for each in later if each.text == buffer.text
        )
        is_hidden = names.find((), buffer.name, descriptor) != names.meanings(buffer)
        return "" if is_changed or is_hidden else buffer.text
    return ""
