"""Ports every OpenACC directive of a file."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding
from porter.ir.source import Source
from porter.offload import codes
from porter.offload.reading.macro_headers import macro_headers
from porter.vendors.project import Project

RULES_FROM = (codes,)


def check(unit: Source, project: Project) -> Iterator[Finding]:
    # There are no triggers, since a header's macro can put a directive in a file that never says `acc`.
    says_acc = unit.speaks_openacc if isinstance(unit, CUnit) else "acc" in unit.words
    if says_acc or macro_headers(unit, project):
        from porter.offload.file import lower_file

        yield from lower_file(unit, project)
