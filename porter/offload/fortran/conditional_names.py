"""Temporaries that only some builds declare, though a `private` clause names them in every build."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from porter.frontends.c.conditions import tests_that_select
from porter.frontends.fortran.placement import specification_point
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.semantics import FortranSemantics
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Rank
from porter.ir.pragmas import Kind, Line
from porter.ir.source import Span, words_in
from porter.offload.fortran.writing import code

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite


def declare_in_every_build(unit: FortranUnit, semantics: FortranSemantics, out: Rewrite) -> None:
    """The other builds get a variable of that name, which they never use."""
    offset = out.construct.offset
    table = semantics.table_at(offset)
    clauses = re.findall(r"private\(([^)]*)\)", " ".join(line.text for line in out.emitted).lower())
    declared = {name: [each for each in entries if each.type] for name, entries in table.specification.declared.items()}
    for name in sorted(words_in(" ".join(clauses)) & declared.keys()):
        entries = declared[name]
        if len(entries) != 1 or entries[0].path != unit.path or table.scope.kind == "block":
            continue
        place, here = entries[0].offset, _tests_at(offset, unit)
        lacking = [test for test in _tests_at(place, unit) if test not in here]
        if lacking and "_OPEN" not in "".join(lacking) and _is_used_only_under(lacking, name, table.scope.span, unit):
            test = " && ".join(f"({each})" for each in lacking) if lacking[1:] else lacking[0]
            lines = [Line(Kind.PREPROCESSOR, f"#if !({test})"), code(f"integer :: {name}")]
            lines.append(Line(Kind.PREPROCESSOR, "#endif"))
            point = specification_point(unit, offset)
            out.edits.append(unit.derived(FortranPragmas).before(point, lines, Rank.DECLARATION))


def _is_used_only_under(tests: list[str], name: str, scope: Span, unit: FortranUnit) -> bool:
    """If not, the other builds have it from elsewhere."""
    sites = (site for site in unit.sites({name}) if scope.holds(site.start) and unit.statement_at(site.start))
    return all(set(tests) <= set(_tests_at(site.start, unit)) for site in sites)


def _tests_at(offset: int, unit: FortranUnit) -> list[str]:
    return list(tests_that_select(offset, unit.nesting.around(offset), unit.preprocessor_code))
