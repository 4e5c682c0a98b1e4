"""Calls from device code to procedures that no file compiles for the device."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from porter.errors import UnreadableError
from porter.ir.program import Call, Statement, walk
from porter.ir.source import words_in
from porter.offload.inventory.calls import files_defining, files_like
from porter.offload.inventory.device_code import runs_on_device
from porter.offload.inventory.program import Programs
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

# CUDA and CUDA Fortran have their own ways to put a procedure on the device, which macros often hide.
_CUDA_MARKS = ({"__device__"}, {"attributes", "device"})


def host_only_calls(statements: Sequence[Statement], reader: Reader) -> Iterator[Call]:
    """One for each procedure. Compilers see to those that the caller's own file defines or includes."""
    path, project = reader.unit.path, reader.project
    routines = project.shared(Programs).around(path).levels
    calls = {each.name: each for each in walk(*statements) if isinstance(each, Call) and not each.receiver}
    for name, call in calls.items():
        if name not in routines and reader.semantics.definition(call) and project.shared(_is_host_only, name, path):
            yield call


def _is_host_only(project: Project, name: str, caller: str) -> bool:
    units = [project.unit(path) for path in files_like(caller, [name], project)]
    if any(mark <= unit.words for unit in units for mark in _CUDA_MARKS):
        return False
    with suppress(UnreadableError):
        with_openmp = (reader_of(unit, project) for unit in units if {"declare", "target"} <= unit.words)
        if any(_may_declare_target(name, each) for each in with_openmp):
            return False
        homes = list(files_defining(name, caller, project))
        return bool(homes) and not any(_compiles_for_device(name, home, caller) for home in homes)
    return False


def _may_declare_target(name: str, reader: Reader) -> bool:
    """False if each `declare target` is for something else, by its list or by the procedure that holds it."""
    if reader.defines(name) and reader.calls({name}):
        return True  # what a declared procedure calls in its own file is declared with it
    for pragma in reader.pragmas.find("omp"):
        words = words_in(reader.key(pragma.text))
        if {"declare", "target"} <= words:
            holder = reader.procedure_name(pragma.offset)
            if name in words or ("(" not in pragma.text and reader.key(holder) in ("", name)):
                return True
    return False


def _compiles_for_device(name: str, home: Reader, caller: str) -> bool:
    """Whether the file that defines a procedure is compiled with the caller, or calls it from device code itself."""
    sees = home.project.index.sees
    if home.unit.path in sees(caller) or caller in sees(home.unit.path):
        return True
    return any(runs_on_device(call.offset, home) for call in home.calls({name}))
