"""Where a file has a word, quickly however many words are asked for."""

import re
from bisect import bisect_left

from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, Span

_SEARCHES_WORTH_AN_INDEX = 200


def sites_named(unit: CUnit, name: str) -> list[Site]:
    """As the build for AMD sees them, in order."""
    known = unit.derived(_searched)
    if name not in known and len(known) < _SEARCHES_WORTH_AN_INDEX:
        known[name] = unit.sites({name}, unit.seen_code)
    elif name not in known:
        known[name] = [Site(start, start + len(name), name) for start in unit.derived(_starts).get(name, ())]
    return known[name]


def within(sites: list[Site], span: Span) -> list[Site]:
    """Of sites that are in order."""
    return sites[bisect_left(sites, (span.start,)) : bisect_left(sites, (span.end,))]


def _searched(unit: CUnit) -> dict[str, list[Site]]:
    return {}


def _starts(unit: CUnit) -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {}
    for word in re.finditer(r"\w+", unit.seen_code, re.ASCII):
        starts.setdefault(word[0], []).append(word.start())
    return starts
