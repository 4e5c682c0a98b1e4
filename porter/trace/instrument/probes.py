"""Collects the sites and the edits of one file."""

import os
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from porter.ir.findings import Edit, Finding
from porter.ir.source import Source, Span
from porter.trace.sites import Remark, Site

_MOST_REMARKS = 5
_LONGEST_REMARK = 240
_NEARBY_LINES = 3


class Gap(NamedTuple):
    """Something that the trace will not hold."""

    path: str
    line: int
    message: str


class Probes:
    def __init__(self, unit: Source, root: str, findings: Mapping[str, Sequence[Finding]]) -> None:
        """`findings` are those of each file, in order."""
        self.unit = unit
        self.path = os.path.relpath(unit.path, root)
        self.sites: dict[int, Site] = {}
        self.edits: list[Edit] = []
        self.gaps: list[Gap] = []
        self._root = root
        self._findings = findings

    def add(self, site: Site) -> int:
        """The site's number. It is a hash, so that trees that were instrumented apart can share a program."""
        number = zlib.crc32(os.fsencode(f"{self.path} {site.line} {len(self.sites)}")) >> 1 or 1
        self.sites[number] = site
        return number

    def line_of(self, offset: int) -> int:
        return self.unit.locate(offset)[0]

    def leave_out(self, offset: int, message: str) -> None:
        self.gaps.append(Gap(self.unit.path, self.line_of(offset), message))

    def remarks(self, stretches: Iterable[tuple[Source, Span]]) -> tuple[Remark, ...]:
        """porter's findings in and beside some stretches of code."""
        found = []
        for unit, span in stretches:
            findings = self._findings.get(unit.path, ())
            lines = (unit.locate(span.start)[0] - _NEARBY_LINES, unit.locate(span.end)[0] + _NEARBY_LINES + 1)
            first, end = (bisect_left(findings, line, key=lambda each: each.line) for line in lines)
            path = os.path.relpath(unit.path, self._root)
            found += [
                Remark(path, each.line, each.rule, each.message[:_LONGEST_REMARK]) for each in findings[first:end]
            ]
        return tuple(dict.fromkeys(found))[:_MOST_REMARKS]
