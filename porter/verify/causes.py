"""Reads compilers' errors, groups them by cause, and ties each cause to porter's finding."""

import os
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from porter.ir.findings import Finding, Severity
from porter.paths import spelled
from porter.vendors.project import Project

_ERRORS = (
    # clang, flang and GCC; gfortran quotes the source between the place and the message.
    r"(?m)^(?P<path>[^\s:][^:\n]*):(?P<line>\d+):(?:[\d-]+:)?"
    r"(?:\n(?:\n|[ \d].*\n){0,12}| )(?i:(?:fatal )?error): (?P<text>.*)",
    r"(?m)^ftn-\d+ \w+: ERROR .*File = (?P<path>[^,\n]+), Line = (?P<line>\d+).*\n\s*(?P<text>.*)",
)
# Errors with no place in a source: those of linkers, of CMake, of configure and of the shell.
_OTHER_ERRORS = (
    r"(?m)(undefined reference to .*|undefined (?:\w+ )?symbol: .*|"
    r"multiple definition of [^;\n]*|cannot find -l[\w+.-]+"
    r"|^CMake Error.*\n.*|^configure: error: .*|^.*: (?:command )?not found$)"
)
_PLACE = r"(?m)^(?:In file included from |\s+from )?([^\s:][^:\n]*):(\d+)[:,]"
_LACKS_HEADER = r"'(.+)' file not found|^(\S+): No such file|open included file '(.+)'|Source file '(.+)' was not found"
_LACKS_MODULE = r"""(?i)module file (?:for module )?'(\w+)|"(\w+)" is specified as the module name"""
_FROM_ROCM = re.compile(r"hip|roc|rccl|thrust/|omp\.h|omp_lib")
_NVIDIAS_MODULE = re.compile(
    r"cu(?:dafor|blas|fft|sparse|rand|solver|tensor|dadevice)|openacc|accel_lib|nvtx|nccl|nvshmem"
)


class Blame(str, Enum):
    """In the order in which they are shown."""

    UNEXPLAINED = "unexplained"
    FINDING = "finding"
    NOT_PORTED = "not-ported"
    ROCM = "missing-from-rocm"
    THIRD_PARTY = "third-party"


class Error(NamedTuple):
    path: str
    line: int
    message: str


class Failure(NamedTuple):
    unit: str  # empty for a step that compiles none, such as a link
    output: str


class Cause(NamedTuple):
    blame: Blame
    summary: str
    finding: Finding | None
    errors: list[Error]
    units: set[str]


def errors_in(failure: Failure, project: Project) -> Iterator[Error]:
    """An error inside a system header is put at the nearest place in the project that the compiler names."""
    output = failure.output
    matches = [match for pattern in _ERRORS for match in re.finditer(pattern, output)]
    for match in matches:
        places = [(match["path"], match["line"])]
        if spelled(match["path"]) not in project.files:
            places += re.findall(_PLACE, output[match.end() : match.end() + 4000].partition(" error: ")[0])
            places += reversed(re.findall(_PLACE, output[max(match.start() - 4000, 0) : match.start()]))
        own = ((spelled(path), line) for path, line in places if spelled(path) in project.files)
        path, line = next(own, (failure.unit, "1"))
        yield Error(path, int(line), match["text"].strip())
    if not matches:
        lines = [line for line in output.splitlines() if "error" in line.lower()][:1] or output.splitlines()[-1:]
        for said in re.findall(_OTHER_ERRORS, output) or lines or ["it failed without a message"]:
            in_cmake = re.match(r"CMake Error at (.+?):(\d+)", said)
            path, line = in_cmake.groups() if in_cmake else (failure.unit, "1")
            yield Error(path, int(line), " ".join(said.split()))


def causes_of(failures: list[Failure], project: Project, findings: list[Finding]) -> list[Cause]:
    explainer = _Explainer(project, findings)
    causes: dict[tuple[Blame, str], Cause] = {}
    for failure in failures:
        explained = [(error, *explainer.explain(error, failure.unit)) for error in errors_in(failure, project)]
        # What follows an error that has an explanation is mostly its echo.
        first_explained = next(
            (at for at, each in enumerate(explained) if each[1] is not Blame.UNEXPLAINED), len(explained)
        )
        for index, (error, blame, summary, finding) in enumerate(explained):
            if blame is not Blame.UNEXPLAINED or index < first_explained:
                cause = causes.setdefault((blame, summary), Cause(blame, summary, finding, [], set()))
                cause.units.add(failure.unit)
                cause.errors.append(error)
    distinct = (cause._replace(errors=list(dict.fromkeys(cause.errors))) for cause in causes.values())
    return sorted(distinct, key=lambda cause: (list(Blame).index(cause.blame), -len(cause.units), cause.summary))


class _Explainer:
    def __init__(self, project: Project, findings: list[Finding]) -> None:
        self._project = project
        self._by_line: dict[tuple[str, int], Finding] = {}
        self._by_subject: dict[str, list[Finding]] = {}
        work = (each for each in findings if each.edits or each.severity.reaches(Severity.REVIEW))
        for finding in sorted(work, key=lambda each: each.severity is not Severity.MANUAL):
            self._by_line.setdefault((finding.path, finding.line), finding)
            self._by_subject.setdefault(finding.subject, []).append(finding)

    def explain(self, error: Error, unit: str) -> tuple[Blame, str, Finding | None]:
        finding = self._finding_for(error, unit)
        if finding and finding.edits and finding.severity is not Severity.MANUAL:
            return Blame.NOT_PORTED, "`porter apply` has changes to make here", finding
        if finding:
            return Blame.FINDING, f"{finding.rule} {finding.message}", finding
        lacking = re.search(_LACKS_HEADER, error.message) or re.search(_LACKS_MODULE, error.message)
        name = next(filter(None, lacking.groups())) if lacking else ""
        if not name or self._project.catalog.header(name) or _NVIDIAS_MODULE.match(name.lower()):
            return Blame.UNEXPLAINED, re.sub(r"; did you mean.*", "", error.message), None
        if _FROM_ROCM.match(name.lower()):
            return Blame.ROCM, f"{name} is not installed with this compiler", None
        is_own = any(path.endswith(f"{os.path.basename(name)}.in") for path in self._project.files)
        return Blame.THIRD_PARTY, f"{name} is {'generated by the build' if is_own else 'not in this tree'}", None

    def _finding_for(self, error: Error, unit: str) -> Finding | None:
        names = re.findall(r"""(?:['"`]|symbol: |find (?=-l))([\w:./-]+)(?=['"(]|$)""", error.message)
        names += [name[2:] for name in names if name.startswith("-l")]
        named = [each for name in names for each in self._by_subject.get(name, ())]
        here = next((each for each in named if (each.path, each.line) == error[:2]), None)
        if found := here or self._by_line.get(error[:2]):
            return found
        seen = self._project.index.sees(unit)
        return next((each for each in named if not unit or each.path in seen), None)
