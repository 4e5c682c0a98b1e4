"""A quick test of whether a variable's value is ever used."""

import re

from porter.frontends.fortran.scopes import is_specification
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.source import Span


def is_mentioned_otherwise(unit: FortranUnit, span: Span, name: str) -> bool:
    """Whether statements name a variable other than in its declaration, or as what they assign."""
    statements = unit.statements[unit.statement_index(span.start) : unit.statement_index(span.end)]
    mention = re.compile(rf"\b{re.escape(name)}\b(?!\s*=(?!=))")
    return any(
        name in each.code and mention.search(each.code) and not is_specification(each.code) for each in statements
    )
