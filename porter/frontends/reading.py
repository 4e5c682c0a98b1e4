"""Reads a file and hands it to the front end for its language."""

from porter.frontends.c.unit import ANY_BUILD, Configuration, CUnit
from porter.frontends.text import read_text
from porter.ir.source import Language, Source


def read_unit(path: str, language: Language, configuration: Configuration = ANY_BUILD) -> Source:
    return unit_of(path, read_text(path), language, configuration)


def unit_of(path: str, text: str, language: Language, configuration: Configuration = ANY_BUILD) -> Source:
    if language is Language.C:
        return CUnit(path, text, language, configuration)
    if language is Language.FORTRAN:
        from porter.frontends.fortran.unit import FortranUnit  # compiles many patterns

        return FortranUnit(path, text, language)
    return Source(path, text, language)
