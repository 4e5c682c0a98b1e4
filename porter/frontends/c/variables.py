"""Which names a file declares with a given type, found once for all the rules and places that ask."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, Span

_LONGEST_SPAN_SEARCHED_ALONE = 1 << 18
_DECLARATOR = r"((?:[\s*&>]|\b(?:const|volatile|__restrict__|__restrict)\b)*)([A-Za-z_]\w*)(?=\s*[,;=)\[{])"
_TO_NEXT_DECLARATOR = r"\s*(?:\[[^\]]*\]\s*)*(?:=[^,;(){}]*)?,"


def declarators_after(unit: CUnit, type_name: Site) -> Iterator[tuple[Site, bool]]:
    """The variables that are declared after a type's name, each with whether it is a pointer."""
    offset = type_name.end
    while declarator := re.compile(_DECLARATOR).match(unit.code, offset):
        yield Site(*declarator.span(2), declarator[2]), "*" in declarator[1]
        comma = re.compile(_TO_NEXT_DECLARATOR).match(unit.code, declarator.end())
        if not comma:
            return
        offset = comma.end()


def variables_of(unit: CUnit, *type_names: str) -> dict[str, bool]:
    """The variables of these types anywhere in a file, each with whether it is a pointer."""
    return unit.derived(_variables_of, type_names)


def _variables_of(unit: CUnit, type_names: tuple[str, ...]) -> dict[str, bool]:
    declared = (each for site in unit.sites(type_names) for each in declarators_after(unit, site))
    return {site.name: is_pointer for site, is_pointer in declared}


def reach_of(unit: CUnit, declared: Site) -> Span:
    """From a declaration to the end of its block; for a parameter, to the end of its function."""
    scopes = scopes_of(unit)
    mark = re.compile(r"[;{]|\Z").search(scopes.code, declared.end)
    rest = scopes.code[declared.end : mark.end()] if mark else ""
    if mark and rest.count(")") > rest.count("("):
        scope = scopes.at(mark.start()) if mark[0] == "{" else None
        return Span(declared.start, scope.body.end if scope else mark.end())
    scope = scopes.at(declared.start)
    return Span(declared.start, scope.body.end if scope else len(unit.code))


def occurrences(unit: CUnit, name: str, span: Span) -> Iterator[Site]:
    """Of a variable, as AMD builds see it."""
    if span.end - span.start < _LONGEST_SPAN_SEARCHED_ALONE:
        return iter(_occurrences(unit, name, span))
    sites = unit.derived(_occurrences, name, Span(0, len(unit.text)))
    return iter(sites[bisect_left(sites, (span.start,)) : bisect_left(sites, (span.end,))])


def _occurrences(unit: CUnit, name: str, span: Span) -> list[Site]:
    matches = re.compile(rf"{name}\b(?<![\w.>]{name})").finditer(unit.seen_code, *span)
    return [Site(*match.span(), name) for match in matches]
