"""`do concurrent` and `forall` become plain loops, since few compilers take them under an OpenMP directive."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from porter.analysis.loops import analyse_loop
from porter.frontends.fortran.nodes import Concurrent
from porter.frontends.fortran.placement import specification_point
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit
from porter.ir.pragmas import Line
from porter.ir.program import Branch, Element, Loop, Name, Semantics, Statement, walk
from porter.ir.source import Span
from porter.offload.directives.parser import Directive, parse
from porter.offload.fortran.writing import code

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_CLAUSES = {"local": "private", "local_init": "private", "reduce": "reduction"}


def implied_directive(loop: Statement) -> Directive | None:
    """What a `do concurrent` asserts, as OpenACC would say it."""
    if not isinstance(loop, Concurrent) or loop.is_forall:
        return None
    specifiers = (each.partition("(") for each in loop.locality)
    clauses = [f"{_CLAUSES[key]}({rest}" for word, _, rest in specifiers if (key := word.strip().lower()) in _CLAUSES]
    return parse(" ".join(["loop independent", *clauses]))


def obstacle_in(loop: Loop, semantics: Semantics) -> str:
    """A `forall` reads all before it stores anything, which plain loops do only if none of them has a dependence."""
    if not isinstance(loop, Concurrent):
        return ""
    if any(each.lower().startswith("local_init") for each in loop.locality):
        return "OpenMP cannot start each iteration from `local_init`; use `local` and assign the value"
    whole = semantics.statement_after(loop.span.start)
    verdicts = (analyse_loop(each, semantics) for each in (_loops_of(whole) if whole and loop.is_forall else ()))
    return next((f"{each.obstacle.message}; write the `forall` as loops" for each in verdicts if each.obstacle), "")


def as_plain_loops(loop: Concurrent, unit: FortranUnit, out: Rewrite) -> list[Edit]:
    whole = out.dialect.semantics.statement_after(loop.span.start)
    loops = _loops_of(whole or loop)
    innermost = loops[-1].body
    masks = [each for each in innermost if isinstance(each, Branch) and each.span == loop.span]
    leading = Counter(_leading_index(node) for node in walk(*innermost) if isinstance(node, Element))
    loops.sort(key=lambda each: leading[each.index.name])
    header = unit.spelling(*loop.header)
    name = match[1] if (match := re.match(r"(\w+)\s*:", header)) else ""

    # `cycle` names the loop that takes the next iteration, which is now the innermost.
    opening = [
        code(f"{name + ': ' if name and each is loops[-1] else ''}do {_control(each, unit)}", depth)
        for depth, each in enumerate(loops)
    ]
    opening += [code(f"if (.not. ({unit.spelling(*each.conditions[0].span)})) cycle", len(loops)) for each in masks]
    closing = [
        code(f"end do {name}" if depth == len(loops) - 1 else "end do", depth) for depth in reversed(range(len(loops)))
    ]
    pragmas = unit.derived(FortranPragmas)
    if loop.ending:
        edits = [pragmas.statement(loop.header, opening), _new_ending(loop.ending, closing, unit)]
    else:
        action = (masks[0].arms[0] if masks else innermost)[0]
        edits = [pragmas.statement(loop.header, [*opening, code(unit.spelling(*action.span), len(loops)), *closing])]
    undeclared = [each.index for each in loops if not each.index.symbol]
    point = specification_point(unit, loop.span.start)
    kind = match[1] if (match := re.search(r"\(\s*(integer.*?)\s*::", header, re.IGNORECASE)) else "integer"
    return edits + [pragmas.before(point, [code(f"{kind} :: {index.name}")], -1) for index in undeclared]


def _new_ending(ending: Span, closing: list[Line], unit: FortranUnit) -> Edit:
    pragmas = unit.derived(FortranPragmas)
    last = unit.statement_at(ending.start)
    if last and last.code.startswith("end"):
        return pragmas.statement(ending, closing)
    return pragmas.after(ending.end, closing, -(1 << 60))  # a labelled statement ended it


def _loops_of(statement: Statement) -> list[Concurrent]:
    return [each for each in walk(statement) if isinstance(each, Concurrent) and each.span == statement.span]


def _leading_index(element: Element) -> str:
    """The one that should vary fastest."""
    return next((node.name for node in walk(*element.subscripts[:1]) if isinstance(node, Name)), "")


def _control(loop: Loop, unit: FortranUnit) -> str:
    bounds = (unit.spelling(*each.span) for each in (loop.first, loop.limit, loop.step) if each)
    return f"{unit.spelling(*loop.index.span)} = {', '.join(bounds)}"
