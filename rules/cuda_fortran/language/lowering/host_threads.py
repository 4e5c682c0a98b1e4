"""Keeps the host's OpenMP directives, which were written for the CPU build, off the code that goes to the device."""

import re

from porter.ir.findings import Edit
from porter.ir.pragmas import Pragma
from porter.ir.source import Span
from porter.offload.inventory.builds import switches_host_threads_off

from .change import CannotPortError, Change, Order

_OPENING = re.compile(r"(?:parallel|do|simd|workshare)\b")
_CLOSING = re.compile(r"end\s*(?:parallel|do|simd|workshare)\b")


def keep_host_threads_off(change: Change, span: Span) -> None:
    """Hides from the GPU build the directives that stand right around some statements."""
    file, unit = change.file, change.file.unit
    first, last = unit.statement_at(span.start), unit.statement_at(span.end - 1)
    if not first or not last or "omp" not in unit.words:
        return
    if switches_host_threads_off(unit.path, file.project) and unit.is_preprocessed:
        return  # all of the file's are
    ahead = [each for each in file.directives_beside(first, is_behind=False) if _is_seen(change, each, _OPENING)]
    if not ahead:
        return
    behind = [each for each in file.directives_beside(last, is_behind=True) if _is_seen(change, each, _CLOSING)]
    blocks = [each for each in ahead if not re.match(r"(?:parallel\s*)?(?:do|simd)\b", each.text.lower())]
    if not unit.is_preprocessed or len(behind) < len(blocks):
        raise CannotPortError("a host OpenMP directive applies to it too; put that in `#ifndef _CUDA`", ahead[0].offset)
    for pragma in (*ahead, *behind[: len(ahead)]):
        change.edits.append(Edit.insert(pragma.span.start, "#ifndef _CUDA\n", Order.STARTS_CONDITION))
        change.edits.append(Edit.insert(pragma.span.end, "#endif\n", Order.ENDS_CONDITION))


def _is_seen(change: Change, pragma: Pragma, kind: re.Pattern[str]) -> bool:
    builds = change.file.builds
    tests = [*builds.tests_at(change.offset), *change.file.census.switch]
    return bool(kind.match(pragma.text.lower())) and not builds.excludes(pragma.offset, tests)
