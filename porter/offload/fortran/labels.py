"""Loops that share their last statement, as in `do 10 j` around `do 10 i`. OpenMP takes no directive on the inner."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Rank
from porter.ir.program import Loop
from porter.offload.fortran.writing import code
from porter.offload.lowering.rewrite import UntranslatableError

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite

_INSIDE_ITS_DIRECTIVES = 255  # see `Rank.closing`


def with_ends_of_their_own(loop: Loop, unit: FortranUnit, out: Rewrite) -> list[Edit]:
    """If a loop shares its label with one around it, gives each of them an `end do`."""
    last = unit.statement_at(loop.span.end - 1)
    if not last or not last.label:
        return []
    heading = re.compile(rf"(?:\w+\s*:\s*)?do\s*(0*{last.label}(?!\d)\s*,?\s*)")
    own = (unit.statements[index] for index in scopes_of(unit).at(loop.span.start).own)
    sharing = {each: match for each in own if (match := heading.match(each.code))}
    if not sharing or min(sharing).start == loop.span.start:
        return []
    _check_jumps(last, min(sharing).start, max(sharing).start, unit)
    edits = []
    for statement, match in sharing.items():
        start, end = (statement.start + offset for offset in match.span(1))
        edits.append(Edit(start, end, "" if unit.text[start - 1].isspace() else " "))
        rank = Rank.closing(statement.start, _INSIDE_ITS_DIRECTIVES)
        edits.append(out.dialect.pragmas.after(last.end, [code("end do")], rank))
    return edits[:-1] if re.match(r"end\s*do", last.code) else edits


def _check_jumps(last: SourceStatement, outermost: int, innermost: int, unit: FortranUnit) -> None:
    if re.search(rf"go\s*to\s*0*{last.label}\b", unit.code[outermost:innermost]):
        raise UntranslatableError(f"several loops end at label {last.label}, and one jumps there; give each its own")
