"""Gives kernels that draw random numbers a generator from the support file."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.editing import module_name_in
from porter.frontends.fortran.modules import Finder
from porter.frontends.fortran.scopes import is_specification
from porter.ir.findings import Finding
from porter.vendors.fortran_names import is_vendors

from .. import _codes as codes
from .change import Change, not_ported
from .file import File
from .unified_memory import is_unified

SUPPLIED = re.compile(r"curand_(?:init|(?:uniform|normal)(?:_double)?)")
_MODULE, _SECTION = "porter_device_random", "cuda_fortran/random"
_NVIDIAS = ("curand_device", "openacc_curand")
_LACKING = re.compile(r"curandstate(?!xorwow$)\w+|curand_log_normal\w*")


def port_device_random(file: File) -> Iterator[Finding]:
    unit = file.unit
    for use in unit.use_statements if not unit.words.isdisjoint((*_NVIDIAS, _MODULE)) else ():
        start = use.statement.start
        is_nvidias = use.module in _NVIDIAS and not file.project.shared(Finder).program_unit(
            use.module, ("module",), unit
        )
        if (is_nvidias or use.module == _MODULE) and file.is_to_port(start):
            change = Change(file, start, use.module)
            change.needs.append(_SECTION)
            if is_unified(file):
                change.needs.append(f"{_SECTION}:  !$omp requires unified_shared_memory\n")
            if is_nvidias:
                change.substitute(module_name_in(unit, use), _MODULE)
                change.remark("a seed gives other numbers than it did")
            yield from change.findings(codes.RUNTIME, f"{use.module} -> {_MODULE}")
    for site in unit.sites(set(filter(_LACKING.fullmatch, unit.words_starting("curand")))):
        statement = unit.statement_at(site.start)
        if statement and file.is_to_port(site.start) and is_vendors(unit, file.project, site):
            advice = "the port's kernels have only curandStateXORWOW, and its uniform and normal numbers"
            stop_at = None if is_specification(statement.code) else statement.start
            yield not_ported(file, site.start, advice, unit.quote(site.start, site.end), stop_at)
