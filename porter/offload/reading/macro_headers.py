"""Finds the headers whose macros may make OpenACC directives."""

from porter.frontends.c.unit import CUnit
from porter.ir.source import Source, words_in
from porter.project.closures import reachable
from porter.project.view import c_units
from porter.vendors.project import Project


def included_units(unit: Source, project: Project) -> list[CUnit]:
    return list(c_units(project, project.index.sees(unit.path) - {unit.path}))


def macro_headers(unit: Source, project: Project) -> list[CUnit]:
    """None, unless the file uses a macro that could come to an OpenACC directive."""
    if not isinstance(unit, CUnit) or not project.index.pragma_makers or not project.index.openacc_speakers:
        return []
    making_pragmas, saying_acc = project.shared(_telling_macros)
    if unit.words.isdisjoint(making_pragmas) or (unit.words.isdisjoint(saying_acc) and not unit.speaks_openacc):
        return []
    return included_units(unit, project)


def _telling_macros(project: Project) -> tuple[set[str], set[str]]:
    """Those that lead to `_Pragma`, and those that lead to `acc`."""
    users: dict[str, list[str]] = {}
    saying_acc = []
    for unit in c_units(project, project.index.paths):
        for macro in unit.macros:
            words = words_in(unit.text[slice(*macro.body)])
            if "acc" in words and unit.speaks_openacc:
                saying_acc.append(macro.name)
            for word in words:
                users.setdefault(word, []).append(macro.name)
    return reachable(["_Pragma"], users), reachable(saying_acc, users)
