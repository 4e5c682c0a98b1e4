"""Picks the reader for a file's directives."""

from porter.frontends.c.unit import CUnit
from porter.ir.source import Source
from porter.offload.reading.base import Reader
from porter.vendors.project import Project


def reader_of(unit: Source, project: Project) -> Reader:
    if isinstance(unit, CUnit):
        from porter.offload.reading.c import CReader

        return unit.derived(CReader, project)

    from porter.offload.reading.fortran import FortranReader

    return unit.derived(FortranReader, project)
