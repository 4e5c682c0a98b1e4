"""Programs that are built with NVIDIA's managed memory, where the host and the GPU see one copy of each array."""

from __future__ import annotations

from typing import TYPE_CHECKING

from porter.frontends.fortran.placement import declaration_point
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.scopes import PROGRAM_UNITS, scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Rank
from porter.offload import codes
from porter.offload.fortran.writing import hidden_from_openacc
from porter.offload.lowering.dialect import omp

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite
    from porter.vendors.project import Project


def require_unified_memory(unit: FortranUnit, out: Rewrite) -> None:
    if not out.program.built_managed:
        return
    out.edits += unit.derived(requirements, out.dialect.project)
    if unit.path == min(out.program.paths, default=unit.path):
        message = (
            "the build asks for managed memory, so the host may use what the GPU wrote without an `update`; "
            "the port requires unified shared memory instead: run it with HSA_XNACK=1"
        )
        out.remark(codes.MANAGED, message)


def requirements(unit: FortranUnit, project: Project) -> list[Edit]:
    """gfortran wants the requirement in every outermost program unit of a file that has it in one."""
    if "unified_shared_memory" in unit.words:
        return []
    lines = hidden_from_openacc([omp("requires unified_shared_memory")], unit, project)
    outermost = (each for each in scopes_of(unit).file.children if each.kind in PROGRAM_UNITS)
    points = (declaration_point(unit, each.span.start) for each in outermost if each.kind != "blockdata")
    return [unit.derived(FortranPragmas).before(point, lines, Rank.DECLARATION) for point in points]
