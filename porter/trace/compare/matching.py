"""Finds, for each site of a port, the site of the reference that it came from.

Lines move and regions are split, so sites are told by what they hold. Their order within a procedure settles ties.
"""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from porter.trace.sites import Kind, Site

# Less than any shared mark: of two equally good matchings, that which leaves no site out wins.
_FOR_A_SITE, _FOR_A_PIECE = 0.01, 0.001


class Matching(NamedTuple):
    origins: dict[Site, Site]  # of the port's sites; several may have one origin
    twins: dict[Site, Site]  # sites of the reference that have become the same site of the port as an origin has


def match_sites(reference: Iterable[Site], port: Iterable[Site]) -> Matching:
    origins: dict[Site, Site] = {}
    ours, theirs = (
        sorted(sites, key=lambda site: (_stem(site), site.line, site.instance)) for sites in (reference, port)
    )
    twins: dict[Site, Site] = {}
    # All launches of a CUDA Fortran kernel become calls to a procedure that has the region in it.
    for piece in theirs:
        launches = [each for each in ours if each.kind is Kind.KERNEL and each.name == piece.procedure]
        if launches and piece.kind is Kind.REGION:
            origins[piece] = launches[0]
            twins |= dict.fromkeys(launches[1:], launches[0])
    # A file may have been renamed, and a procedure too.
    keys: list[Callable[[Site], Hashable]] = [
        lambda site: (os.path.dirname(site.path), _stem(site), site.procedure),
        lambda site: (_stem(site), site.procedure),
        lambda site: site.procedure,
        lambda site: site.marks[:1],
    ]
    for key in keys:
        taken = {*origins.values(), *twins}
        groups: dict[Hashable, tuple[list[Site], list[Site]]] = {}
        for side, sites in enumerate((ours, theirs)):
            for site in sites:
                if site not in (origins if side else taken):
                    groups.setdefault(key(site), ([], []))[side].append(site)
        for left, right in groups.values():
            origins |= _in_order(left, right)
    return Matching(origins, twins)


def _stem(site: Site) -> str:
    return os.path.basename(site.path).partition(".")[0].lower()


def _in_order(reference: list[Site], port: list[Site]) -> dict[Site, Site]:
    """The matching that keeps the order and shares the most marks."""
    if [each.marks for each in reference] == [each.marks for each in port]:
        return dict(zip(port, reference, strict=True))
    # For the first i and j sites: the best score, and the i and j that it was reached from.
    best = [[(0.0, 0, 0)] * (len(port) + 1) for _ in range(len(reference) + 1)]
    for i, site in enumerate(reference, 1):
        marks = Counter(site.marks)
        for j in range(1, len(port) + 1):
            choices = [(best[i - 1][j][0], i - 1, j), (best[i][j - 1][0], i, j - 1)]
            left, shared = marks.copy(), 0.0
            for first in range(j - 1, -1, -1):
                if not _may_come_from(port[first], site):
                    break
                common = left & Counter(port[first].marks)
                left -= common
                shared += common.total() + _FOR_A_PIECE
                choices.append((best[i - 1][first][0] + shared + _FOR_A_SITE, i - 1, first))
                if site.kind is not Kind.REGION:
                    break
            best[i][j] = max(choices)
    origins: dict[Site, Site] = {}
    i, j = len(reference), len(port)
    while i and j:
        _, earlier_i, earlier_j = best[i][j]
        if earlier_i < i:
            origins |= dict.fromkeys(port[earlier_j:j], reference[i - 1])
        i, j = earlier_i, earlier_j
    return origins


def _may_come_from(piece: Site, site: Site) -> bool:
    if piece.kind is site.kind and site.kind is not Kind.REGION:
        return piece.marks[:1] == site.marks[:1]  # the name
    names = {each.name for each in site.variables}
    return any(each.name in names for each in piece.variables) or not set(piece.marks).isdisjoint(site.marks)
