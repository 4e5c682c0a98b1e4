"""OpenMP directives for host threads on the loops of a region."""

from porter.ir.source import Span
from porter.offload.compute.region import Region
from porter.offload.inventory.openmp import beside, is_adjacent, openmp_near


def drop_host_openmp(region: Region) -> None:
    """A code may offer host threads on the same loops. Both would be active once OpenMP is on."""
    dialect, construct = region.dialect, region.out.construct
    extent = Span(construct.offset, max([region.span.end, *(each.span.end for each in construct.ends)]))
    near = beside(construct, dialect)
    for pragma in openmp_near(extent, dialect):
        words = pragma.text.lower().replace("(", " ").split()
        closes = words[:1] == ["end"] and bool({"do", "simd", "parallel"} & set(words))
        is_loops = pragma in near and words[:1] != ["end"] and bool({"for", "do", "simd", "taskloop"} & set(words))
        is_trailing = closes and "do" in words and pragma.offset >= extent.end and is_adjacent(pragma, extent, dialect)
        is_seen_too = not any(dialect.are_alternatives(each.pragma, pragma) for each in (construct, *region.inside))
        if (extent.holds(pragma.offset) or is_loops or is_trailing) and is_seen_too:
            region.out.remove(pragma)
