"""Tells the statements that run on the device from those that run on the host."""

from porter.offload.inventory.constructs import constructs_of
from porter.offload.inventory.program import Programs
from porter.offload.reading.base import Reader


def runs_on_device(offset: int, reader: Reader) -> bool:
    """In a compute region or a `routine`, ported or not."""
    regions = (each.body for each in constructs_of(reader) if each.directive.compute)
    if any(body and body.holds(offset) for body in regions):
        return True
    routines = reader.project.shared(Programs).around(reader.unit.path).levels
    return reader.key(reader.procedure_name(offset)) in routines or _is_in_target_region(offset, reader)


def _is_in_target_region(offset: int, reader: Reader) -> bool:
    procedure = reader.heading_at(offset)
    if not procedure or "target" not in reader.unit.words:
        return False
    earlier = [each for each in reader.pragmas.find("omp") if procedure.span.start <= each.offset < offset]
    for pragma in reversed(earlier):
        words = pragma.text.lower().replace("(", " ").split()
        if words == ["declare", "target"]:
            return True
        if words[:2] == ["end", "target"] and "data" not in words:
            return False
        if words[0] == "target" and not {"data", "update"} & set(words[1:3]):
            loop = reader.statement_after(pragma) if {"do", "for", "distribute", "loop"} & set(words) else None
            return loop is None or loop.span.holds(offset)
    return False
