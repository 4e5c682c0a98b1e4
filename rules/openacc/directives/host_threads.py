"""OpenMP for host threads, which the OpenACC build never switched on and the ported build would."""

import os
import re
from collections.abc import Iterator

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.pragmas import Form
from porter.ir.source import Language, Source, Span
from porter.offload.inventory.builds import HostThreads, host_threads, switches_host_threads_off
from porter.offload.reading.base import Reader
from porter.toolchain.flags import OFFLOAD_MACRO
from porter.vendors.project import Project

from ._tests import mentions, retested

TRIGGERS = {"omp", "omp_*", "_OPENMP", "_openmp"}

DORMANT = Rule(
    "ACC822",
    "dormant-host-openmp",
    Severity.AUTOMATIC,
    why="The port switches OpenMP on. Host directives and `!$` lines that the OpenACC build ignored may be stale, or "
    "may start threads that each launch the same kernel. They stay off in the GPU build, and on in a threaded one.",
    before="void clear(int n, double *a) {\n#pragma omp parallel for\n  for (int i = 0; i < n; i++) a[i] = 0;\n"
    "#pragma acc update device(a[0:n])\n}",
    after="#ifdef PORTER_HOST_THREADS",
    by_hand="Give a Fortran file that a threaded build shares a capital .F, so that it can be preprocessed.",
    example_file="example.c",
    example_neighbours=(("Makefile", "CC = nvc\nCFLAGS = -acc\n"),),
)

_ON_REQUEST = "PORTER_HOST_THREADS"  # which no build defines
_CONDITIONAL_LINES = re.compile(r"(?im)(?:^(?:[ \t]*!|[c*])\$(?=[ \t&]|\d+[ \t])(?![ \t]*use[ \t]+omp_lib).*\n)+")
_PREPROCESSES = re.compile(r"(?<![\w-])-(?:cpp|fpp|Mpreprocess)\b|Fortran_PREPROCESS")
_ONLY_THE_HEADER = re.compile(r"(?i)\s*(?:#\s*include\s*[<\"]omp\.h[>\"]|use\s+omp_lib\b.*)\s*")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if not switches_host_threads_off(unit.path, project):
        return
    from porter.offload.reading.readers import reader_of

    reader = reader_of(unit, project)
    has_cpu_build = project.shared(host_threads) is HostThreads.CPU_BUILD
    spans = [each for each in _dormant_lines(reader) if not _is_guarded(each.start, reader)]
    suffix = os.path.splitext(unit.path)[1]
    is_preprocessed = reader.is_preprocessed or suffix in project.shared(_preprocessed_suffixes)
    if spans and has_cpu_build and not is_preprocessed:
        message = (
            "this file's OpenMP for host threads now runs in the GPU build too. Check that no thread launches a "
            "region, or give the file a capital .F and port again"
        )
        yield DORMANT.at(unit, spans[0].start, message, severity=Severity.REVIEW)
        return
    guard = f"#ifndef {OFFLOAD_MACRO}" if has_cpu_build else f"#ifdef {_ON_REQUEST}"
    edits = [
        edit for span in _joined(spans) for edit in _switched_off(span, guard if is_preprocessed else "", unit.text)
    ]
    edits += _tests_of_openmp(reader, has_cpu_build)
    if edits:
        where = "in the GPU build" if has_cpu_build else "as it was in every build"
        yield DORMANT.at(unit, min(edits).start, f"this file's OpenMP for host threads stays off, {where}", edits)
    for site in unit.sites({"omp_get_max_threads"}) if edits else ():
        if not _is_guarded(site.start, reader) and not any(span.holds(site.start) for span in spans):
            message = "this now counts the host's cores, while the GPU build runs on one thread as before"
            yield DORMANT.at(unit, site.start, message, severity=Severity.REVIEW)


def _preprocessed_suffixes(project: Project) -> set[str]:
    """Those such as `.f90`, where files have `#if` lines and the build has a flag that preprocesses them all."""
    if not any(_PREPROCESSES.search(unit.text) for unit in project.units(Language.MAKE, Language.CMAKE)):
        return set()
    return {os.path.splitext(unit.path)[1] for unit in project.fortran_saying("\n#if")}


def _dormant_lines(reader: Reader) -> list[Span]:
    from porter.offload.compute.host_threads import replaced_by
    from porter.offload.inventory.constructs import constructs_of

    unit = reader.unit
    regions = (each for each in constructs_of(reader) if each.directive.compute) if "acc" in unit.words else ()
    replaced = {pragma for region in regions for pragma in replaced_by(region, reader)}
    spans = {each.span for each in reader.pragmas.find("omp") if each.form is Form.LINE and each not in replaced}
    if isinstance(unit, FortranUnit):
        lines = _CONDITIONAL_LINES.finditer(unit.text)
        spans |= {Span(*each.span()) for each in lines if unit.form.fixed or each[0].lstrip().startswith("!")}
    return sorted(spans)


def _is_guarded(offset: int, reader: Reader) -> bool:
    macros = ("_OPENMP", "_OPENACC", OFFLOAD_MACRO, _ON_REQUEST)
    around = (each for each in reader.nesting.around(offset) if each.span.holds(offset))
    tested = [each for each in around if any(mentions(b, reader.preprocessor_code, macros) for b in each.branches)]
    return bool(tested)


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and span.start <= joined[-1].end:
            span = Span(joined.pop().start, span.end)
        joined.append(span)
    return joined


def _switched_off(span: Span, guard: str, text: str) -> list[Edit]:
    """Without a guard, they become comments."""
    if not guard:
        return [Edit.insert(mark.start(1), "!") for mark in re.compile(r"(?m)^[ \t]*(.\$)").finditer(text, *span)]
    ending = "#endif\n" if text.endswith("\n", 0, span.end) else "\n#endif\n"
    return [
        Edit.insert(span.start, guard + "\n", Rank.NEXT_TO_STATEMENT),
        Edit.insert(span.end, ending, -Rank.NEXT_TO_STATEMENT),
    ]


def _tests_of_openmp(reader: Reader, has_cpu_build: bool) -> list[Edit]:
    code, edits = reader.preprocessor_code, []
    is_defined, value = f"defined({_ON_REQUEST})", _ON_REQUEST
    if has_cpu_build:
        is_defined = f"(defined(_OPENMP) && !defined({OFFLOAD_MACRO}))"
        value = f"(_OPENMP * !defined({OFFLOAD_MACRO}))"
    for branch in (each for conditional in reader.conditionals for each in conditional.branches):
        is_settled = mentions(branch, code, ("_OPENACC", OFFLOAD_MACRO))
        if not is_settled and not _ONLY_THE_HEADER.fullmatch(reader.unit.text[slice(*branch.body)]):
            edits += retested(branch, code, "_OPENMP", is_defined, value)
    return edits
