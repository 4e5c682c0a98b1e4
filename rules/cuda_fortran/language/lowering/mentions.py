"""A quick test of whether a variable's value is ever used."""

import re
from collections.abc import Iterable

from porter.frontends.fortran.lexer import SourceStatement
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


def is_read_next(statements: Iterable[SourceStatement], name: str) -> bool:
    """Whether the first of some statements to name a variable does anything but assign it."""
    mention = re.compile(rf"\b{re.escape(name)}\b")
    first = next((each.code for each in statements if name in each.code and mention.search(each.code)), None)
    return first is not None and (
        len(mention.findall(first)) > 1 or not re.match(rf"{re.escape(name)}\s*=(?!=)", first)
    )
