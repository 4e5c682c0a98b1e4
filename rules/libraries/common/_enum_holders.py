"""The enums that AMD numbers differently, and the project's aliases and members that hold one."""

import re
from typing import NamedTuple

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import declarators_after
from porter.ir.source import Site
from porter.vendors.catalog import Api
from porter.vendors.project import Project

STATUS = re.compile("(?i)error|status|result")
_LIBRARY = r"(?:cu|hip)(?:blas|fft|rand|sparse|solver)"


class Holder(NamedTuple):
    name: str
    owner: str  # the class of a member; empty for an alias of the type
    api: Api
    path: str


def renumbered_in(unit: CUnit, project: Project) -> dict[str, Api]:
    """Types count under AMD's spelling too, so that the work stays listed after the rename."""
    catalog = project.catalog
    apis = {name: catalog.api(name) for name in unit.words & catalog.names}
    for name in unit.words & catalog.targets:
        if name.endswith("_t") and name.startswith("hip"):
            apis[name] = catalog.api(f"cu{name[3:]}")
    return {name: api for name, api in apis.items() if api and api.differs.startswith("value:") and api.kind != "macro"}


def holders_seen_by(unit: CUnit, project: Project) -> list[Holder]:
    by_name = project.shared(_holders)
    named = [holder for name in unit.words.intersection(by_name) for holder in by_name[name]] if by_name else []
    return sorted(holder for holder in named if holder.path in project.index.visible_from(unit))


def _holders(project: Project) -> dict[str, list[Holder]]:
    index = project.index
    users = [path for path in index.paths if any(re.match(_LIBRARY, each) for each in index.external_headers([path]))]
    by_name: dict[str, list[Holder]] = {}
    for holders in project.digests(index.seen_by(*users), _holders_in, project):
        for holder in holders:
            by_name.setdefault(holder.name, []).append(holder)
    return by_name


def _holders_in(unit: CUnit, project: Project) -> list[Holder]:
    renumbered = unit.derived(renumbered_in, project)
    types = {name for name, api in renumbered.items() if api.kind != "enumerator" and not STATUS.search(name)}
    return [
        Holder(name, owner, renumbered[site.name], unit.path)
        for site in unit.uses(types)
        for name, owner in _declared_at(unit, site)
    ]


def _declared_at(unit: CUnit, type_name: Site) -> list[tuple[str, str]]:
    scopes = scopes_of(unit)
    before = scopes.code[scopes.statement_start(type_name.start) : type_name.start]
    if alias := re.search(r"\busing\s+(\w+)\s*=\s*$", before):
        return [(alias[1], "")]
    names = [site.name for site, is_pointer in declarators_after(unit, type_name) if not is_pointer]
    if re.search(r"\btypedef\s+(?:enum\s+)?$", before):
        return [(name, "") for name in names]
    scope = scopes.at(type_name.start)
    keyword, owner = scopes.kind_of(scope) if scope else ("", "")
    if not scope or keyword not in ("struct", "class") or "(" in before:
        return []
    after = re.compile(r"\s*(\w+)\s*;").match(scopes.code, scope.body.end)  # typedef struct {...} Name;
    return [(name, each) for name in names for each in {owner, after[1] if after else ""} - {""}]
