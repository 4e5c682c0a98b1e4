"""Out-of-place transforms, whose input rocFFT may overwrite."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from porter.frontends.c import lexer
from porter.ir.findings import Finding
from porter.ir.source import Language
from porter.vendors.project import Project

from . import overwritten_input

if TYPE_CHECKING:
    from porter.frontends.fortran.unit import FortranUnit

TRIGGERS = {name.lower() for name in overwritten_input.TRIGGERS}
LANGUAGES = {Language.FORTRAN}


def check(unit: "FortranUnit", project: Project) -> Iterator[Finding]:
    from porter.vendors.fortran_branches import is_nvidia_only  # C files need not load Fortran's front end

    for site in unit.sites(TRIGGERS):
        statement = unit.statement_at(site.start)
        opening = lexer.skip_space(unit.code, site.end)
        if not statement or "function" in statement.code or not unit.code.startswith("(", opening):
            continue
        buffers = lexer.split_arguments(unit.code, opening + 1, statement.end)[0][1:3]
        if len({unit.code[slice(*each)] for each in buffers}) == 2 and not is_nvidia_only(unit, site.start):
            yield overwritten_input.finding(unit, site, buffers[0])
