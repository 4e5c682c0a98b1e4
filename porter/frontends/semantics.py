"""The way in to the semantic layer. Parsers are imported only when a rule asks."""

from typing import TYPE_CHECKING

from porter.frontends.surroundings import Surroundings
from porter.ir.source import Language, Source

if TYPE_CHECKING:
    from porter.ir.program import Semantics


def semantics_of(unit: Source, project: Surroundings) -> "Semantics":
    """Its methods raise `UnreadableError` if the parser crashes or takes too long."""
    if unit.language is Language.FORTRAN:
        from porter.frontends.fortran.semantics import fortran_semantics

        return fortran_semantics(unit, project)

    from porter.frontends.c.clang.semantics import c_semantics

    return c_semantics(unit, project)
