"""Keeps the code behind `!@cuf` and `_CUDA` in the GPU build, and out of the others."""

import re
from collections.abc import Iterator, Sequence

from porter.frontends.fortran import cuda
from porter.ir.findings import Edit, Finding, Severity
from porter.ir.source import Span

from .. import _codes as codes
from .change import Order
from .file import File, Spans

_SUBJECT = "conditional code"


def port_conditional_code(file: File, others: Sequence[Edit]) -> Iterator[Finding]:
    """`others` are the file's other edits, which may have taken a sentinel with them."""
    if not file.shows_cuda_fortran:
        return
    unit = file.unit
    rewritten = Spans(Span(each.start, each.end) for each in others if each.end > each.start)
    deleted = Spans(Span(each.start, each.end) for each in others if not each.text or "!@porter" in each.text)
    sentinels = [each for each in unit.derived(cuda.conditional_sentinels) if not deleted.hold(each.start)]
    for run in _runs(file, [each for each in sentinels if file.is_to_port(each.start)]):
        edits = [_opened(file, each) for each in run if not rewritten.hold(each.start)]
        message, severity = "`!@cuf` becomes `!$`", None
        if file.builds.hides_by_macro:
            end = unit.line_at(run[-1].start).end
            closing = "#endif\n" if unit.text.endswith("\n", 0, end) else "\n#endif\n"
            edits.append(Edit.insert(unit.line_at(run[0].start).start, "#ifdef _CUDA\n", Order.STARTS_CONDITION))
            edits.append(Edit.insert(end, closing, Order.ENDS_CONDITION))
            message = "`!@cuf` becomes `#ifdef _CUDA`, which the GPU build defines"
        elif file.census.has_host_threads:
            message += (
                ", which a threaded CPU build also sees; preprocess the file and use `#ifdef _CUDA` if there is one"
            )
            severity = Severity.REVIEW
        if edits:
            yield codes.CONDITIONAL.at(unit, run[0].start, message, edits, severity=severity, subject=_SUBJECT)
    if not file.census.has_host_threads:
        yield from _macro_tests(file, rewritten)


def _runs(file: File, sentinels: list[Span]) -> list[list[Span]]:
    """The sentinels of consecutive lines together."""
    runs: list[list[Span]] = []
    for sentinel in sentinels:
        if runs and file.unit.line_at(runs[-1][-1].start).end == file.unit.line_at(sentinel.start).start:
            runs[-1].append(sentinel)
        else:
            runs.append([sentinel])
    return runs


def _opened(file: File, sentinel: Span) -> Edit:
    text = "" if file.builds.hides_by_macro else "!$"
    if file.unit.form.fixed:
        return Edit(*sentinel, text.ljust(sentinel.end - sentinel.start))
    has_blank = not text and file.unit.text[sentinel.end] == " "
    return Edit(sentinel.start, sentinel.end + has_blank, text)


def _macro_tests(file: File, rewritten: Spans) -> Iterator[Finding]:
    unit = file.unit
    if "_cuda" not in unit.words or any(macro.name == "_CUDA" for macro in unit.macros):
        return
    for directive in (each for each in unit.directives if each.keyword.startswith(("if", "elif"))):
        matches = re.compile(r"\b_CUDA\b").finditer(unit.preprocessor_code, *directive.argument)
        edits = [Edit(*match.span(), "_OPENMP") for match in matches if not rewritten.hold(match.start())]
        if edits and file.is_to_port(directive.line.start):
            message = "`_CUDA` becomes `_OPENMP`, since only the GPU build has OpenMP directives"
            yield codes.CONDITIONAL.at(unit, edits[0].start, message, edits, subject=_SUBJECT)
