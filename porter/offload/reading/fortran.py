"""Reads directives in Fortran."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress

from porter.frontends.c.expansion import Definition, one_line
from porter.frontends.c.preprocessor import Conditional, Nesting
from porter.frontends.fortran.fragment import Fragment
from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.scopes import PROCEDURES, Scope, is_specification, scopes_of
from porter.frontends.fortran.semantics import fortran_semantics
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Pragma
from porter.ir.program import Storage
from porter.ir.source import Source
from porter.offload.reading.base import CallSite, Heading, Reader
from porter.vendors.project import Project

_ASSOCIATION = re.compile(r"(?<![\w%])(\w+)\s*(?:\([^()]*\)\s*)?=>\s*((?:[\w%\s]|\((?:[^()]|\([^()]*\))*\))+)")
_RECEIVER = re.compile(r"((?:[\w%]|\([^()]*\))+)\s*%\s*$")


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

    def heading_at(self, offset: int) -> Heading | None:
        scope = scopes_of(self.unit).at(offset).program_unit
        if scope.kind not in (*PROCEDURES, "program"):
            return None
        is_internal = scope.is_contained and scope.parent is not None and not scope.parent.kind.endswith("module")
        return Heading(scope.name, tuple(scope.arguments), scope.span, is_internal or scope.kind == "program")

    def names_of(self, procedure: Heading) -> frozenset[str]:
        """With the generic names and the bindings that its own file gives it."""
        names = {procedure.name}
        for statement in self.unit.derived(_procedure_lists):
            listed = re.sub(r"^(?:module\s+)?procedure|^.*::", "", statement.code)
            if names.isdisjoint(re.findall(r"\w+", listed)):
                continue
            scope = scopes_of(self.unit).at(statement.start)
            if statement.code.startswith("generic"):
                names.update(re.findall(r"(\w+)\s*=>", listed))
            elif scope.kind == "interface":
                names.add(scope.name)
            else:
                names.update(re.findall(rf"(\w+)\s*=>\s*{re.escape(procedure.name)}\b", listed))
        return frozenset(names - {"", "operator", "assignment"})

    def defines(self, name: str) -> bool:
        procedures = (each for each in scopes_of(self.unit).all if each.name == name and each.kind in PROCEDURES)
        return any(each.parent and each.parent.kind != "interface" for each in procedures)

    def calls(self, names: Collection[str]) -> list[CallSite]:
        found = []
        unit = self.unit
        for statement in dict.fromkeys(filter(None, (unit.statement_at(site.start) for site in unit.sites(names)))):
            scope = scopes_of(unit).at(statement.start)
            if scope.span.start != statement.start and not is_specification(statement.code):
                with suppress(ValueError):
                    found += self._calls_in(Fragment.of(unit, statement), names)
        return found

    def _calls_in(self, text: Fragment, names: Collection[str]) -> list[CallSite]:
        found = []
        for name in (each for each in re.finditer(r"(\w+)\s*(\(?)", text.code) if each[1] in names):
            lead = text.code[: name.start()]
            if name[2] or re.search(r"\bcall\b", lead):
                arguments = [each.code for each in text.bracketed(name.start(2))[0].split()] if name[2] else []
                receiver = _RECEIVER.findall(lead)
                found.append(CallSite(self.unit.path, text.span.start, (*receiver, *arguments)))
        return found

    def is_local(self, name: str, offset: int) -> bool:
        table = fortran_semantics(self.unit, self.project).table_at(offset)
        symbol = table.lookup(name) if name in table.specification.declared else None
        return symbol is not None and symbol.storage is Storage.LOCAL

    def pointer_assignments(self, offset: int) -> list[tuple[str, str]]:
        if "=>" not in self.unit.text:
            return []
        return self.unit.derived(_pointer_assignments, scopes_of(self.unit).at(offset).program_unit)


def _procedure_lists(unit: FortranUnit) -> list[SourceStatement]:
    if "procedure" not in unit.words:
        return []
    return [each for each in unit.statements if re.match(r"(?:module\s+)?procedure\b|generic\b", each.code)]


def _pointer_assignments(unit: FortranUnit, scope: Scope) -> list[tuple[str, str]]:
    codes = (unit.statements[index].code for index in scope.own)
    executable = (code for code in codes if "=>" in code and not is_specification(code))
    return [pair for code in executable for pair in _ASSOCIATION.findall(code) if not pair[1].startswith("null")]
