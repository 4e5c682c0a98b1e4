"""The names of CUDA's vector types, and the project's own types by those names."""

from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.placement import is_unconditional
from porter.frontends.c.syntax.nodes import Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.vendors.project import Project
from porter.vendors.types import COMPLEX_NUMBERS, VECTORS

LENGTHS = {name: int(name[-1]) for name in VECTORS} | dict.fromkeys(COMPLEX_NUMBERS, 2)


class OwnType(NamedTuple):
    name: str
    path: str
    is_stand_in: bool  # for builds without CUDA: it is under a condition, or in a namespace


def own_types(project: Project, names: frozenset[str]) -> list[OwnType]:
    return project.shared(_own_types, names)


def _own_types(project: Project, names: frozenset[str]) -> list[OwnType]:
    in_files = project.digests(project.index.paths_with(names), _defined_in, names)
    return [each for found in in_files for each in found]


def _defined_in(unit: CUnit, names: frozenset[str]) -> list[OwnType]:
    places = [(macro.name, macro.directive.line.start, False) for macro in unit.macros if macro.name in names]
    for site in unit.uses(names):
        declared = (
            syntax_of(unit).declared_at(site.start) if lexer.character_after(unit.code, site.end) in ";{:=" else None
        )
        if declared and (declared.kind is Entity.ALIAS or (declared.kind is Entity.RECORD and declared.body)):
            owner = declared.owner
            if not owner or owner.kind is Entity.NAMESPACE:
                places.append((site.name, site.start, bool(owner and owner.name)))
    return [OwnType(name, unit.path, is_apart or not is_unconditional(unit, at)) for name, at, is_apart in places]
