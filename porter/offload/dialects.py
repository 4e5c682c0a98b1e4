"""Picks the dialect in which a file's directives are lowered."""

from porter.frontends.c.unit import CUnit
from porter.ir.source import Source
from porter.offload.lowering.dialect import Dialect
from porter.vendors.project import Project


def dialect_of(unit: Source, project: Project) -> Dialect:
    if isinstance(unit, CUnit):
        from porter.offload.c.dialect import CDialect

        return unit.derived(CDialect, project)

    from porter.offload.fortran.dialect import FortranDialect

    return unit.derived(FortranDialect, project)
