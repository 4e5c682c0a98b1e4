"""Gives each directive of a file its extent, its end directive and its place among the others."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from porter.ir.pragmas import Form, Pragma
from porter.ir.program import Statement
from porter.ir.source import Source, Span
from porter.offload.directives.parser import Directive, name_of
from porter.offload.directives.text import MalformedError
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

_BLOCKS = ("parallel", "kernels", "serial", "data", "host_data")


@dataclass(eq=False)
class Construct:
    pragma: Pragma
    directive: Directive
    problem: str = ""  # why it is malformed
    ends: list[Pragma] = field(default_factory=list)  # several if `#if` offers a choice
    shares_end: bool = False  # with a construct of another build
    statement: Statement | None = None  # the one that it applies to, unless an end directive closes it
    body: Span | None = None
    is_on_host: bool = False  # of a `loop` that encloses compute regions
    parent: Construct | None = None
    inside: list[Construct] = field(default_factory=list)  # of a compute construct or a routine's loop, at any depth
    rivals: list[Construct] = field(default_factory=list)  # compute constructs of other builds for the same code

    @property
    def offset(self) -> int:
        return self.pragma.offset

    @property
    def ancestors(self) -> list[Construct]:
        return [self.parent, *self.parent.ancestors] if self.parent else []


def constructs_of(reader: Reader) -> list[Construct]:
    """In order, without those that a compute construct holds."""
    return reader.unit.derived(_find_constructs, reader.project)


def _find_constructs(unit: Source, project: Project) -> list[Construct]:
    reader = reader_of(unit, project)
    constructs: list[Construct] = []
    open_blocks: list[Construct] = []
    dead = reader.dead_code()
    for pragma in reader.pragmas.find("acc"):
        if any(span.holds(pragma.offset) for span in dead):
            continue
        construct = _read(pragma, reader)
        if construct.directive.is_end and _close(construct, constructs, open_blocks, reader):
            continue
        if construct.directive.is_end and construct.directive.name == "loop":
            construct.directive = Directive("cache")  # NVIDIA's compiler passes over it, so it just goes
        constructs.append(construct)
        name = construct.directive.name
        if construct.directive.is_end:
            construct.problem = f"'end {name}' closes nothing"
        elif name in _BLOCKS and reader.has_end_directives:
            open_blocks.append(construct)
        elif (name in (*_BLOCKS, "atomic") or construct.directive.is_loop) and pragma.form is not Form.MACRO_BODY:
            construct.statement = reader.statement_after(pragma)
            construct.body = Span(pragma.span.end, construct.statement.span.end) if construct.statement else None
    for construct in open_blocks:
        construct.problem = construct.problem or f"'end {construct.directive.name}' is missing"
    return _nested(constructs)


def _read(pragma: Pragma, reader: Reader) -> Construct:
    try:
        return Construct(pragma, reader.parse(pragma.text), pragma.problem)
    except MalformedError as error:
        # A malformed region still owns its loops and its end directive.
        return Construct(pragma, Directive(name_of(pragma.text)), pragma.problem or str(error))


def _close(end: Construct, earlier: list[Construct], open_blocks: list[Construct], reader: Reader) -> bool:
    def matches(construct: Construct) -> bool:
        theirs, ours = construct.directive, end.directive
        return not theirs.is_end and (theirs.name == ours.name or "" != theirs.compute == ours.compute)

    candidates = (each for each in reversed(earlier) if matches(each))
    if end.directive.name == "loop":
        candidates = (each for each in candidates if not each.body or each.body.end <= end.offset)
    latest = next(candidates, None)
    if latest and latest.ends and reader.are_alternatives(latest.ends[-1], end.pragma):
        closed = [each for each in earlier if latest.ends[-1] in each.ends]
    elif latest and not latest.ends and latest.directive.name not in _BLOCKS:
        closed = [latest]
    elif open_blocks and matches(open_blocks[-1]):
        closed = [open_blocks.pop()]
        while open_blocks and matches(open_blocks[-1]) and _are_rivals(open_blocks[-1], closed[-1], end, reader):
            closed.append(open_blocks.pop())
    else:
        return False
    for construct in closed:
        construct.ends.append(end.pragma)
        construct.shares_end = len(closed) > 1
        construct.body = construct.body or Span(construct.pragma.span.end, end.pragma.span.start)
    return True


def _are_rivals(first: Construct, second: Construct, end: Construct, reader: Reader) -> bool:
    """Whether two constructs that one directive ends are meant for different builds."""
    if first.directive.compute or reader.are_alternatives(first.pragma, second.pragma):
        return True
    own = [reader.nesting.around(each.offset)[-1:] for each in (first, second)]
    are_apart = all(own) and own[0] != own[1] and not any(each[0].span.holds(end.offset) for each in own)
    return are_apart and not re.sub(r"(?m)^\s*#.*|\s", "", reader.unit.code[first.pragma.span.end : second.offset])


def _nested(constructs: list[Construct]) -> list[Construct]:
    outermost: list[Construct] = []
    around: list[Construct] = []
    regions: list[Construct] = []
    launches = [each.offset for each in constructs if each.directive.compute]
    for construct in constructs:
        if construct.directive.name == "loop" and construct.body:
            following = launches[bisect_left(launches, construct.offset) :][:1]
            construct.is_on_host = any(map(construct.body.holds, following))
        around = [each for each in around if each.body and construct.offset < each.body.end]
        regions = [each for each in regions if each in around]
        construct.parent = around[-1] if around else None
        is_region = construct.directive.compute and regions and regions[-1].directive.compute
        is_rival = is_region and _end_of(construct) == _end_of(regions[-1])
        if is_rival:
            construct.parent = regions[-1].parent
            construct.rivals = list(regions)
        for region in regions:
            (region.rivals if is_rival else region.inside).append(construct)
        if is_rival or not regions:
            outermost.append(construct)
            if construct.directive.compute or (construct.directive.is_loop and not construct.is_on_host):
                regions.append(construct)
        around.append(construct)
    return outermost


def _end_of(construct: Construct) -> int | None:
    return construct.body.end if construct.body else None
