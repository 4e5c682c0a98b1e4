"""Instruments every file of a tree that launches work on a GPU, or allocates what such work uses."""

from collections.abc import Iterator
from fnmatch import fnmatch
from typing import NamedTuple

from porter.engine.analysis import Analysis
from porter.engine.edits import apply_edits
from porter.errors import UnreadableError
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Severity
from porter.ir.source import BYTE_EXACT, Language, Source, Span
from porter.offload.reading.readers import reader_of
from porter.trace.instrument import c_allocations, c_files, fortran_statements
from porter.trace.instrument.c_directives import CDirectiveProbes
from porter.trace.instrument.constructs import Action, constructs_in
from porter.trace.instrument.fortran import FortranProbes
from porter.trace.instrument.gpu_calls import macro_bodies
from porter.trace.instrument.launches import LaunchProbes
from porter.trace.instrument.probes import Gap, Probes
from porter.trace.sites import Site
from porter.vendors.project import Project

_MODEL_SWITCHES = {"acc": "PORTER_TRACE_OPENACC", "omp": "PORTER_TRACE_OPENMP"}


class Instrumented(NamedTuple):
    files: dict[str, bytes]  # those that are changed or new, by their paths from the root
    sites: list[Site]
    gaps: list[Gap]


def instrument(analysis: Analysis, only: list[str]) -> Instrumented:
    """`only` has patterns for the files whose sites are wanted; all are if it is empty."""
    return _Tree(analysis, only).instrumented()


class _Tree:
    def __init__(self, analysis: Analysis, only: list[str]) -> None:
        self._project = analysis.project
        self._only = only
        self._findings = {
            file.path: [each for each in file.findings if each.severity.reaches(Severity.REVIEW)]
            for file in analysis.files
        }
        self._probes: dict[str, Probes] = {}
        self._headers: dict[str, set[str]] = {}  # that each C-family file needs
        self._c_models: set[str] = set()
        self._gaps: list[Gap] = []

    def instrumented(self) -> Instrumented:
        project = self._project
        for path in project.paths(Language.C, Language.FORTRAN):
            try:
                self._add_sites(project.unit(path))
            except UnreadableError as error:
                self._probes.pop(path, None)
                self._headers.pop(path, None)
                self._gaps.append(Gap(path, 1, f"this file is not traced: {error}"))
        has_fortran = any(each.sites and each.unit.language is Language.FORTRAN for each in self._probes.values())
        for probes in self._probes.values():
            if isinstance(probes.unit, CUnit):
                self._add_c_allocations(probes, probes.unit)
            elif has_fortran and "allocate" in probes.unit.words:
                reader = reader_of(probes.unit, project)
                probes.edits += fortran_statements.cleared_allocations(reader, self._device_code(probes.unit))
        files = self._include_headers()
        for probes in self._probes.values():
            if probes.edits:
                unit = probes.unit
                files[probes.path] = apply_edits(unit.text, probes.edits, unit.newline).encode(BYTE_EXACT)
        sites = [site for probes in self._probes.values() for site in probes.sites.values()]
        gaps = [*self._gaps, *(gap for probes in self._probes.values() for gap in probes.gaps)]
        return Instrumented(files, sites, sorted(set(gaps)))

    def _add_sites(self, unit: Source) -> None:
        project = self._project
        probes = self._probes[unit.path] = Probes(unit, project.root, self._findings)
        if self._only and not any(
            fnmatch(probes.path, each) or fnmatch(probes.path, f"*/{each}") for each in self._only
        ):
            return
        reader = reader_of(unit, project)
        if isinstance(unit, CUnit):
            headers = self._headers[unit.path] = set()
            LaunchProbes(unit, project, probes).instrument()
            if probes.edits:
                headers.add(c_files.GPU)
            if probes.sites and unit.suffix == ".c":
                probes.gaps.append(
                    Gap(unit.path, 1, "its calls to CUDA or HIP are traced only if it is compiled as C++")
                )
            directives = CDirectiveProbes(reader, probes)
            directives.instrument()
            if directives.models:
                headers.add(c_files.REGIONS)
                self._c_models |= directives.models
        else:
            fortran = FortranProbes(reader, probes)
            fortran.instrument()
            fortran_statements.instrument_launches(fortran)
            if probes.sites:
                fortran.add_module(project.shared(_requirements))
        unit.free_syntax_trees()

    def _add_c_allocations(self, probes: Probes, unit: CUnit) -> None:
        """A directive names no size where it can do without, so its pointers are traced back to their allocations."""
        headers = self._headers.setdefault(unit.path, set())
        has_routines = not unit.words.isdisjoint(("routine", "declare"))  # which may allocate on the device
        if self._c_models and (c_files.REGIONS in headers or not has_routines) and self._is_whole_file(unit):
            if edits := list(c_allocations.tracked_allocations(unit, self._device_code(unit))):
                probes.edits += edits
                headers.add(c_files.REGIONS)
        else:
            probes.edits += c_allocations.cleared_allocations(unit)

    def _is_whole_file(self, unit: CUnit) -> bool:
        """A fragment may be included inside a function, where no header can go."""
        return unit.suffix.lower() not in (".inc", ".def")

    def _device_code(self, unit: Source) -> list[Span]:
        constructs = constructs_in(reader_of(unit, self._project))
        return [each.body for each in constructs if each.body and each.directive.action is Action.COMPUTE]

    def _include_headers(self) -> dict[str, bytes]:
        """A source includes what its headers need too, so that this comes before any of the user's macros."""
        project = self._project
        for path, headers in [(path, set(headers)) for path, headers in self._headers.items() if headers]:
            for includer in project.includers(path) & self._headers.keys():
                unit = self._probes[includer].unit
                if isinstance(unit, CUnit) and not unit.is_header:
                    self._headers[includer] |= headers
        for path, headers in self._headers.items():
            if headers:
                c_files.include_headers(self._probes[path], headers)
        wanted = set().union(*self._headers.values())
        return {name: text.encode(BYTE_EXACT) for name, text in c_files.headers_for(wanted, dict(self._switches()))}

    def _switches(self) -> Iterator[tuple[str, str]]:
        """HIP's own take effect only before its header, which the recording code now includes first."""
        yield from ((_MODEL_SWITCHES[model], "1") for model in self._c_models)
        names = self._project.shared(macro_bodies)
        yield from ((name, "") for name in names if name.startswith("HIP_ENABLE_"))


def _requirements(project: Project) -> list[str]:
    units = project.fortran_saying("requires")
    texts = (each.text.lower() for unit in units for each in reader_of(unit, project).pragmas.find("omp"))
    return sorted({text for text in texts if text.startswith("requires")})
