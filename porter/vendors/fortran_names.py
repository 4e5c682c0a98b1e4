"""Tells NVIDIA's names in Fortran, which has no letter case, from the project's look-alikes."""

from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.symbols import table_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.source import Site
from porter.vendors.catalog import Api
from porter.vendors.fortran_branches import is_nvidia_only
from porter.vendors.project import Project


def is_vendors(unit: FortranUnit, project: Project, site: Site) -> bool:
    if is_nvidia_only(unit, site.start) or unit.code[max(site.start - 20, 0) : site.start].rstrip().endswith("%"):
        return False
    scope = scopes_of(unit).at(site.start)
    owner = table_of(unit, scope, project).owner_of(site.name)
    is_own = owner is not None and not project.support.owns(owner[0].unit.path)
    return not is_own and scope.name != site.name


def api_named(project: Project, lower_name: str) -> Api | None:
    return project.catalog.api(project.shared(_spellings).get(lower_name, ""))


def _spellings(project: Project) -> dict[str, str]:
    return {name.lower(): name for name in sorted(project.catalog.names)}
