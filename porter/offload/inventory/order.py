"""Whether one place of a program may run before another, through its loops and calls."""

import re
from typing import NamedTuple

from porter.ir.program import Branch
from porter.offload.inventory.calls import calls_of, has_unseen_callers
from porter.offload.inventory.controls import controls_around
from porter.offload.inventory.program import Programs
from porter.offload.reading.base import Heading, Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

GO_TO = re.compile(r"go(?<!\wgo)\s*to\b")

_Routes = dict[tuple[str, Heading | None], set[int]]  # by file and procedure, the offsets that lead to a place


class Place(NamedTuple):
    path: str
    offset: int


def may_run_between(place: Place, first: Place, second: Place, project: Project) -> bool:
    """It errs towards yes."""
    own, to_first, to_second = (project.shared(_routes_to, each) for each in (place, first, second))
    if own is None or to_first is None or to_second is None:
        return True
    # Each call on its own: one before `first` and another after `second` do no harm.
    shared = own.keys() & (to_first.keys() | to_second.keys())
    steps = (Place(path, offset) for path, procedure in shared for offset in own[path, procedure])
    return any(_may_precede(first, each, project) and _may_precede(each, second, project) for each in steps)


def _may_precede(first: Place, second: Place, project: Project) -> bool:
    to_first, to_second = project.shared(_routes_to, first), project.shared(_routes_to, second)
    if to_first is None or to_second is None:
        return True
    for path, procedure in to_first.keys() & to_second.keys():
        earliest, latest = min(to_first[path, procedure]), max(to_second[path, procedure])
        if earliest < latest or _may_lead_back(earliest, latest, reader_of(project.unit(path), project)):
            return True
    return False


def _may_lead_back(later: int, earlier: int, reader: Reader) -> bool:
    procedure = reader.heading_at(later)
    if GO_TO.search(reader.unit.code, later, procedure.span.end if procedure else len(reader.unit.code)):
        return True
    return any(each.span.holds(earlier) for each in controls_around(later, reader) if not isinstance(each, Branch))


def _routes_to(project: Project, place: Place) -> _Routes | None:
    """None if it may be reached from calls that are out of sight."""
    is_library = not project.shared(Programs).around(place.path).has_main
    found: _Routes = {}
    pending = [place]
    for path, offset in pending:
        reader = reader_of(project.unit(path), project)
        procedure = reader.heading_at(offset)
        if procedure and (path, procedure) not in found:
            if has_unseen_callers(procedure, reader) or (is_library and not procedure.is_private):
                return None
            pending += (Place(call.path, call.offset) for call in calls_of(procedure, reader))
        found.setdefault((path, procedure), set()).add(offset)
    return found
