"""Runs the steps of a file's port."""

from collections.abc import Iterator

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Finding
from porter.vendors.project import Project

from .._census import Census
from .attributes import port_attributes
from .conditional_code import port_conditional_code
from .device_random import port_device_random
from .file import File
from .generics import port_generics
from .host_statements import port_host_statements
from .kernel_loops import port_kernel_loops
from .leniency import add_targets, compare_integers
from .lifetimes import port_scopes
from .procedures import port_procedures
from .runtime import port_runtime
from .unified_memory import require_unified_memory

# Procedures come first, since the other steps leave alone those that cannot be ported.
_STEPS = (
    port_procedures,
    port_kernel_loops,
    port_attributes,
    port_scopes,
    port_generics,
    port_host_statements,
    port_runtime,
    port_device_random,
    add_targets,
    compare_integers,
    require_unified_memory,
)


def port_file(unit: FortranUnit, project: Project, census: Census) -> Iterator[Finding]:
    file = File(unit, project, census)
    findings = [finding for step in _STEPS for finding in step(file)]
    yield from findings
    yield from port_conditional_code(file, [edit for finding in findings for edit in finding.edits])
