"""Reads directives in C and C++."""

from __future__ import annotations

import re
from functools import cached_property

from porter.frontends.c.expansion import Definition
from porter.frontends.c.pragma_macros import variants_in
from porter.frontends.c.pragmas import CPragmas
from porter.frontends.c.preprocessor import Conditional, Nesting
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.pragmas import Pragma
from porter.offload.directives.variables import Variable
from porter.offload.reading.base import Reader
from porter.offload.reading.macro_headers import included_units, macro_headers
from porter.vendors.project import Project

_FUNCTION_NAME = re.compile(r"(operator\s*(?:\(\s*\)|[^\w\s(]+)|\w+)\s*\(")
_NO_FUNCTIONS = ("__attribute__", "__declspec", "decltype", "alignas")


class CReader(Reader):
    has_end_directives = False
    unit: CUnit

    def __init__(self, unit: CUnit, project: Project) -> None:
        super().__init__(unit, project)
        self.pragmas = unit.derived(_pragmas_of, project)

    @property
    def conditionals(self) -> list[Conditional]:
        return self.unit.conditionals

    @property
    def nesting(self) -> Nesting:
        return self.unit.nesting

    @cached_property
    def bare_code(self) -> str:
        """Without preprocessor lines."""
        return scopes_of(self.unit).code

    def macro(self, name: str) -> Definition | None:
        units = [self.unit, *included_units(self.unit, self.project)]
        found = {each.definition for unit in units for each in unit.derived(variants_in).get(name, [])}
        return found.pop() if len(found) == 1 else None

    def owner_of(self, variable: Variable) -> str:
        return super().owner_of(variable) or ("this" if variable.subscripts else "")

    def routine_name(self, pragma: Pragma) -> str:
        return _function_named_in(self.bare_code[pragma.span.end : pragma.span.end + 500])

    def procedure_name(self, offset: int) -> str:
        scope = scopes_of(self.unit).function_at(offset)
        return _function_named_in(self.bare_code[slice(*scope.head)]) if scope else ""


def _pragmas_of(unit: CUnit, project: Project) -> CPragmas:
    return CPragmas(unit, macro_headers(unit, project))


def _function_named_in(text: str) -> str:
    names = ("".join(match[1].split()) for match in _FUNCTION_NAME.finditer(text))
    return next((name for name in names if name not in _NO_FUNCTIONS), "")
