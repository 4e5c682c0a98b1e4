"""`!@acc`, behind which NVIDIA's compiler sees code when OpenACC is on."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Language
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
            if project.settings.keep_openacc:
                message = "the line now needs OpenMP: give the OpenACC build `-mp` too, or use `#ifdef _OPENACC`"
                severity = Severity.REVIEW
            else:
                message, severity = "`!@acc` becomes `!$`", Severity.AUTOMATIC
            yield SENTINEL.at(
                unit, start - 1, message, [Edit(*match.span(), "$   ")], severity=severity, subject="!@acc"
            )
