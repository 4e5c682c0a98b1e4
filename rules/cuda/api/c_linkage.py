"""Keeps AMD's headers out of `extern "C"`."""

from collections.abc import Iterator

from porter.errors import UnreadableError
from porter.frontends.c.placement import insert_line
from porter.frontends.c.syntax.nodes import Declared, Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rank, Rule, Severity
from porter.ir.source import Span
from porter.vendors.headers import vendor_includes
from porter.vendors.names import seen_by_c
from porter.vendors.project import Project

C_LINKAGE = Rule(
    "CUDA116",
    "include-with-c-linkage",
    Severity.AUTOMATIC,
    why="NVIDIA's C headers may be included inside `extern \"C\"`. AMD's have templates, which may not stand there.",
    before='extern "C" {\n#include <cuda.h>\n}',
    after='extern "C++" {',
)

_OPENING = '#ifdef __cplusplus\nextern "C++" {\n#endif'
_CLOSING = "#ifdef __cplusplus\n}\n#endif"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    lines = [include.directive.line for include, row in vendor_includes(unit, project) if row.target]
    if not lines:
        return
    inherited = "C" if unit.is_header and seen_by_c(unit, project) and _is_included_as_c(unit.path, project) else ""
    for run in _runs([line for line in lines if (_linkage_at(unit, line.start) or inherited) == "C"]):
        edits = [
            insert_line(unit, run.start, _OPENING, Rank.PREAMBLE),
            insert_line(unit, run.end, _CLOSING, Rank.PREAMBLE),
        ]
        yield C_LINKAGE.at(unit, run.start, "AMD's header needs C++ linkage", edits)


def _runs(lines: list[Span]) -> list[Span]:
    runs: list[Span] = []
    for line in lines:
        start = runs.pop().start if runs and runs[-1].end == line.start else line.start
        runs.append(Span(start, line.end))
    return runs


def _linkage_at(unit: CUnit, offset: int) -> str:
    if unit.text.find('"C', 0, offset) < 0:
        return ""
    blocks = (each for each in syntax_of(unit).path_to(offset) if isinstance(each, Declared) and each.body)
    linkages = [unit.text[each.start : each.end].split('"', 2)[1] for each in blocks if _is_linkage(each)]
    return linkages[-1] if linkages else ""


def _is_linkage(block: Declared) -> bool:
    return block.kind is Entity.NAMESPACE and block.code.startswith("extern", block.start)


def _is_included_as_c(path: str, project: Project) -> bool:
    includers = project.index.seen_by(path)
    return any(not each.isdisjoint(includers) for each in project.digests(includers, _included_as_c, project))


def _included_as_c(unit: CUnit, project: Project) -> set[str | None]:
    try:
        inside = [each for each in unit.includes if _linkage_at(unit, each.span.start) == "C"]
    except UnreadableError:
        return set()
    return {project.index.resolve(unit.path, each.header, each.quoted) for each in inside}
