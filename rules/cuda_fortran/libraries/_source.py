"""What the rules of this pack share about a Fortran file."""

from collections.abc import Container, Iterator

from porter.frontends.fortran.modules import Finder
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.symbols import table_of
from porter.frontends.fortran.unit import FortranUnit, Use
from porter.ir.findings import Edit
from porter.ir.source import Site
from porter.vendors.catalog import Api
from porter.vendors.fortran_branches import is_nvidia_only
from porter.vendors.project import Project

# NVIDIA's modules that the support file stands in for, and the pack of each one's library.
PACK_OF = {"cudafor": "cuda", "cublas": "cublas", "cublas_v2": "cublas", "cufft": "cufft", "nvtx": "nvtx"}


def vendor_modules(unit: FortranUnit, project: Project, names: Container[str]) -> Iterator[Use]:
    """The file's uses of these modules, NVIDIA's or the support file's, but not of the project's own."""
    for use in unit.use_statements:
        if use.module.removeprefix("porter_") not in names or is_nvidia_only(unit, use.statement.start):
            continue
        if use.module.startswith("porter_") or not project.shared(Finder).program_unit(use.module, ("module",), unit):
            yield use


def modules_in_use(project: Project) -> set[str]:
    """In the whole project, since one module can pass another's names on."""
    names = {*PACK_OF, *(f"porter_{name}" for name in PACK_OF)}
    return {
        use.module.removeprefix("porter_")
        for unit in project.fortran_saying(*PACK_OF)
        if not names.isdisjoint(unit.words)
        for use in vendor_modules(unit, project, PACK_OF)
    }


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


def replaced(unit: FortranUnit, start: int, end: int, text: str) -> Edit:
    """Replaces a name or a string, on a continuation line if its line would pass the form's limit."""
    line = unit.line_at(start)
    code = unit.text[slice(*line)].rstrip() if unit.form.fixed else unit.joined[slice(*line)].rstrip(" \t\r\n\0") + " &"
    if len(code) + len(text) - (end - start) <= unit.form.width or len(text) <= end - start:
        return Edit(start, end, text)
    if not unit.form.fixed:
        return Edit(start, end, f"&\n  {text}")
    # What follows keeps its columns, since a card may have a sequence number from column 73 on.
    return Edit(start, end, f"\n     &{text}\n" + "     &".ljust(end - line.start))
