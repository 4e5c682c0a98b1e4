"""`!@acc`, behind which NVIDIA's compiler sees code when OpenACC is on."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Language, Span
from porter.offload.inventory.builds import gpu_macro
from porter.toolchain.flags import OFFLOAD_MACRO
from porter.vendors.project import Project

TRIGGERS = {"acc"}
LANGUAGES = {Language.FORTRAN}

SENTINEL = Rule(
    "ACC131",
    "openacc-sentinel",
    Severity.AUTOMATIC,
    why="Other compilers take a `!@acc` line for a comment, and would silently leave out the GPU code on it. "
    "OpenMP's `!$` does the same job.",
    before="logical :: on_gpu = .false.\n!@acc on_gpu = .true.\nend",
    after="!$    on_gpu = .true.",
    example_file="example.f90",
    gives_way=True,
)


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    for match in re.finditer(r"@acc(?=[ \t&]|(?<=\n[!c*]@acc))", unit.lower_text):
        start, line = match.start(), unit.line_at(match.start())
        lead = unit.lower_text[line.start : start]
        if lead.lstrip() == "!" or (unit.form.fixed and lead in ("c", "*")):
            yield _ported(Span(*match.span()), line, unit, project)


def _ported(mark: Span, line: Span, unit: FortranUnit, project: Project) -> Finding:
    edits = [Edit(*mark, "$   ")]
    message, severity = "`!@acc` becomes `!$`", Severity.AUTOMATIC
    if project.settings.keep_openacc:
        message = "the line now needs OpenMP: give the OpenACC build `-mp` too, or use `#ifdef _OPENACC`"
        severity = Severity.REVIEW
    elif gpu_macro(project) == OFFLOAD_MACRO and unit.is_preprocessed:
        edits.append(Edit.insert(line.start, f"#ifdef {OFFLOAD_MACRO}\n", Rank.NEXT_TO_STATEMENT))
        edits.append(Edit.insert(line.end, "#endif\n", -Rank.NEXT_TO_STATEMENT))
    elif gpu_macro(project) == OFFLOAD_MACRO:
        message = "`!@acc` becomes `!$`, which a threaded CPU build runs too; give the file a capital .F and port again"
        severity = Severity.REVIEW
    return SENTINEL.at(unit, mark.start - 1, message, edits, severity=severity, subject="!@acc")
