"""OpenMP directives for host threads on the loops of a region, and the `parallel` constructs that they belong to."""

import re

from porter.ir.pragmas import Pragma
from porter.ir.source import Span
from porter.offload import codes
from porter.offload.compute.region import Region
from porter.offload.inventory.builds import HostThreads, host_threads
from porter.offload.inventory.constructs import Construct
from porter.offload.inventory.openmp import beside, host_team_around, is_adjacent, openmp_near
from porter.offload.reading.base import Reader

_SHARES_WORK = re.compile(r"(?i)(?:do|for|workshare)\b")


def drop_host_openmp(region: Region) -> None:
    """A code may offer host threads on the same loops. Both would be active once OpenMP is on."""
    out = region.out
    for pragma in replaced_by(out.construct, out.dialect):
        out.remove(pragma)
    own = _on_its_loops(out.construct, out.dialect)
    orphans = [each for each in own if _SHARES_WORK.match(each.text) and not host_team_around(each.offset, out.dialect)]
    if orphans and out.dialect.project.shared(host_threads) is HostThreads.AS_BEFORE:
        message = (
            "this loop was shared among the host threads of a caller. Each of them would now launch all of it, so "
            "remove the `omp parallel` around the calls"
        )
        out.remark(codes.MEANING, message, orphans[0].offset)


def replaced_by(construct: Construct, reader: Reader) -> list[Pragma]:
    """Where a region takes a loop from a team of host threads, the whole team goes: each thread would launch it."""
    own = _on_its_loops(construct, reader)
    teams = (host_team_around(each.offset, reader) for each in own if _SHARES_WORK.match(each.text))
    return list(dict.fromkeys([*own, *(pragma for team in teams for pragma in team)]))


def _on_its_loops(construct: Construct, reader: Reader) -> list[Pragma]:
    ends = [construct.pragma.span, *filter(None, [construct.body]), *(each.span for each in construct.ends)]
    extent = Span(construct.offset, max(each.end for each in ends))
    near, found = beside(construct, reader), []
    for pragma in openmp_near(extent, reader):
        words = pragma.text.lower().replace("(", " ").split()
        closes = words[:1] == ["end"] and bool({"do", "workshare"} & set(words))
        is_loops = words[:1] != ["end"] and bool({"for", "do", "simd", "taskloop", "workshare"} & set(words))
        is_trailing = closes and pragma.offset >= extent.end and is_adjacent(pragma, extent, reader)
        is_seen_too = not any(reader.are_alternatives(each.pragma, pragma) for each in (construct, *construct.inside))
        if (extent.holds(pragma.offset) or (is_loops and pragma in near) or is_trailing) and is_seen_too:
            found.append(pragma)
    return found
