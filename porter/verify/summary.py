"""What `verify` prints."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from porter.output.text import counted, printable
from porter.vendors.project import Project
from porter.verify.causes import Blame, Cause
from porter.verify.compilers import Compiler, Kind
from porter.verify.inspection import Inspection, fields_of, lines_of
from porter.verify.running import Result, Status

SCHEMA_VERSION = 1
_PLACES_SHOWN = 3
_CAUSES_SHOWN = 15
_HEADINGS = {
    Blame.UNEXPLAINED: "Errors that no finding explains",
    Blame.FINDING: "Work left to do by hand",
    Blame.NOT_PORTED: "Not ported yet",
    Blame.ROCM: "Missing from this ROCm; no fault of the port",
    Blame.THIRD_PARTY: "Missing third-party headers or modules; no fault of the port (see --include-dir)",
}


class Verdict(NamedTuple):
    project: Project
    compilers: dict[Kind, Compiler | None]
    results: list[Result]
    causes: list[Cause]
    inspection: Inspection

    def count(self, status: Status) -> int:
        return sum(result.status is status for result in self.results)

    @property
    def passed(self) -> bool:
        return self.count(Status.COMPILED) == len(self.results)


def as_text(verdict: Verdict) -> str:
    return "\n".join(map(printable, _lines(verdict)))


def _lines(verdict: Verdict) -> Iterator[str]:
    project, total = verdict.project, len(verdict.results)
    if not total:
        yield "There is no GPU code to compile."
        return
    for kind, compiler in verdict.compilers.items():
        units = counted(sum(result.unit.kind is kind for result in verdict.results), "unit")
        if compiler:
            yield f"{kind.value}: {units} with {compiler.program}" + (f", {compiler.limit}" if compiler.limit else "")
        else:
            yield f"{kind.value}: no compiler for {units}. {_what_to_load(project, kind)}"
    database = project.compile_commands
    if covered := sum(result.unit.path in database for result in verdict.results):
        yield f"Flags: from {database.path} for {counted(covered, 'unit')}"
    elif database.problem:
        yield f"Flags: {database.path} was passed over: {database.problem}"
    yield from cause_lines(verdict.causes)
    if covered < total and any(cause.blame is Blame.UNEXPLAINED for cause in verdict.causes):
        yield ""
        yield "If the build sets macros or include paths, give verify -D, compile_commands.json, or --build."
    yield from lines_of(verdict.inspection)
    blocked = verdict.count(Status.BLOCKED)
    waiting = f"; {blocked:,} more use a module that did not" if blocked else ""
    yield ""
    yield f"{verdict.count(Status.COMPILED):,} of {counted(total, 'unit')} compiled{_target(verdict)}{waiting}."


def _target(verdict: Verdict) -> str:
    for_gpu = all(compiler and not compiler.limit for compiler in verdict.compilers.values())
    return f" for {verdict.project.site.architecture}" if for_gpu else ""


def cause_lines(causes: list[Cause]) -> Iterator[str]:
    for blame, heading in _HEADINGS.items():
        yield from _section(heading, [cause for cause in causes if cause.blame is blame])


def _section(heading: str, causes: list[Cause]) -> Iterator[str]:
    if causes:
        yield ""
        yield f"{heading}:"
    for cause in causes[:_CAUSES_SHOWN]:
        units = cause.units - {""}
        yield f"  {counted(len(units), 'unit')}: {cause.summary}" if units else f"  {cause.summary}"
        for error in (each for each in cause.errors[:_PLACES_SHOWN] if each.path):
            yield f"    {error.path}:{error.line}" + ("" if error.message == cause.summary else f": {error.message}")
        if len(cause.errors) > _PLACES_SHOWN:
            yield f"    ... and {counted(len(cause.errors) - _PLACES_SHOWN, 'other place')}"
    if len(causes) > _CAUSES_SHOWN:
        yield f"  ... and {counted(len(causes) - _CAUSES_SHOWN, 'other cause')}; --format json lists them"


def _what_to_load(project: Project, kind: Kind) -> str:
    wanted = {Kind.OPENMP: "amdclang, clang or GCC", Kind.FORTRAN: "Cray's ftn, amdflang, flang or gfortran"}
    tools = wanted.get(kind, "ROCm, with hipcc on PATH or ROCM_PATH set")
    site = project.site
    modules = f" On {site.name}: module load {site.filled(' '.join(site.modules))}" if site.modules else ""
    return f"Load or install {tools}.{modules}"


def as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "passed": verdict.passed,
        "architecture": verdict.project.site.architecture,
        "compilers": {kind.name.lower(): each and each.program for kind, each in verdict.compilers.items()},
        "units": [
            {"path": each.unit.path, "kind": each.unit.kind.name.lower(), "status": each.status.value}
            for each in verdict.results
        ],
        "causes": causes_as_json(verdict.causes),
        **fields_of(verdict.inspection),
    }


def causes_as_json(causes: list[Cause]) -> list[dict[str, Any]]:
    return [
        {
            "blame": cause.blame.value,
            "summary": cause.summary,
            "rule": cause.finding and cause.finding.rule,
            "units": sorted(cause.units - {""}),
            "errors": [error._asdict() for error in cause.errors],
        }
        for cause in causes
    ]
