"""The names of CUDA's vector types, and the project's own types by those names."""

from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.vendors.headers import is_unconditional
from porter.vendors.project import Project

_ELEMENTS = "char uchar short ushort int uint long ulong longlong ulonglong float double".split()
COMPLEX = {f"{prefix}{kind}Complex" for prefix in ("cu", "hip", "cufft", "hipfft") for kind in ("", "Float", "Double")}
LENGTHS = {f"{element}{length}": length for element in _ELEMENTS for length in (1, 2, 3, 4)} | dict.fromkeys(COMPLEX, 2)


class OwnType(NamedTuple):
    name: str
    path: str
    is_stand_in: bool  # for builds without CUDA: it is under a condition, or in a namespace


def own_types(project: Project) -> list[OwnType]:
    return project.shared(_own_types)


def _own_types(project: Project) -> list[OwnType]:
    return [each for found in project.digests(project.index.paths_with(LENGTHS), _defined_in) for each in found]


def _defined_in(unit: CUnit) -> list[OwnType]:
    places = [(macro.name, macro.directive.line.start, False) for macro in unit.macros if macro.name in LENGTHS]
    for site in unit.uses(unit.words & LENGTHS.keys()):
        declared = (
            syntax_of(unit).declared_at(site.start) if lexer.character_after(unit.code, site.end) in ";{:=" else None
        )
        if declared and (declared.kind is Entity.ALIAS or (declared.kind is Entity.RECORD and declared.body)):
            owner = declared.owner
            if not owner or owner.kind is Entity.NAMESPACE:
                places.append((site.name, site.start, bool(owner and owner.name)))
    return [OwnType(name, unit.path, is_apart or not is_unconditional(unit, at)) for name, at, is_apart in places]
