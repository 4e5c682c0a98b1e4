"""What the rules of this pack share about a Fortran file."""

from collections.abc import Container, Iterator

from porter.frontends.fortran.modules import Finder
from porter.frontends.fortran.unit import FortranUnit, Use
from porter.vendors.fortran_branches import is_nvidia_only
from porter.vendors.project import Project

# NVIDIA's modules that the support file stands in for, and the pack of each one's library.
PACK_OF = {"cublas": "cublas", "cublas_v2": "cublas", "cufft": "cufft", "curand": "curand", "nvtx": "nvtx"}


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
