"""Reads directives in Fortran."""

from __future__ import annotations

from porter.frontends.c.expansion import Definition, one_line
from porter.frontends.c.preprocessor import Conditional, Nesting
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Pragma
from porter.ir.source import Source
from porter.offload.reading.base import Reader
from porter.vendors.project import Project


class FortranReader(Reader):
    has_end_directives = True
    unit: FortranUnit

    def __init__(self, unit: Source, project: Project) -> None:
        super().__init__(unit, project)
        self.pragmas = unit.derived(FortranPragmas)

    @property
    def conditionals(self) -> list[Conditional]:
        return self.unit.conditionals

    @property
    def nesting(self) -> Nesting:
        return self.unit.nesting

    @property
    def preprocessor_code(self) -> str:
        return self.unit.preprocessor_code

    @property
    def is_preprocessed(self) -> bool:
        return self.unit.is_preprocessed

    def macro(self, name: str) -> Definition | None:
        macros = (each for each in self.unit.macros if each.name == name)
        found = {Definition(each.parameters, one_line(self.preprocessor_code[slice(*each.body)])) for each in macros}
        return found.pop() if len(found) == 1 else None

    def key(self, name: str) -> str:
        return name.lower()

    def routine_name(self, pragma: Pragma) -> str:
        return self.procedure_name(pragma.offset)

    def procedure_name(self, offset: int) -> str:
        return scopes_of(self.unit).at(offset).program_unit.name
