"""Changing a tree in place."""

import errno
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from porter.engine.changes import CHANGED_SINCE_READ, Change, Refusal
from porter.errors import PorterError
from porter.output import writer
from porter.output.bounds import Bounds
from porter.output.journal import Entry, Journal, journals_in, record
from porter.paths import home_of_port

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Outcome(NamedTuple):
    written: list[str]
    refused: list[Refusal]


def finish_interrupted(root: str, outcome: Outcome) -> list[Journal]:
    """Completes this user's runs that were cut short. Returns the unfinished journals that came from elsewhere."""
    folders = dict.fromkeys([home_of_port(root), os.path.abspath(root)])
    unfinished = [journal for folder in folders for journal in journals_in(folder) if journal.unfinished]
    foreign = [journal for journal in unfinished if not journal.was_written_here]
    for journal in unfinished:
        if journal not in foreign:
            _carry_out(journal, outcome, report_edited=False)
    return foreign


def patch(root: str, planned: Iterable[Change | Refusal], outcome: Outcome) -> None:
    """The journal goes to the top of the port, so that one row of numbers orders all of its runs."""
    home = home_of_port(root)
    entries = _entries(planned, Bounds(home), outcome.refused)
    if first := next(entries, None):
        _carry_out(record(home, chain([first], entries)), outcome, report_edited=True)


def _entries(planned: Iterable[Change | Refusal], bounds: Bounds, refused: list[Refusal]) -> Iterator[Entry]:
    for step in planned:
        if isinstance(step, Refusal):
            refused.append(step)
        elif cause := bounds.objection_to(step.path):
            refused.append(Refusal(step.path, cause))
        elif (entry := Entry(step.path, step.before, step.after)).before != entry.after:
            yield entry


def _carry_out(journal: Journal, outcome: Outcome, report_edited: bool) -> None:
    any_in_place = False
    for path, before, after in journal.entries():
        cause = swap(path, before, after, outcome.written)
        any_in_place |= cause is None
        if cause is not None and report_edited:
            outcome.refused.append(Refusal(path, cause or CHANGED_SINCE_READ))
    if any_in_place or not report_edited:
        journal.finish()
    else:
        journal.discard()


def swap(path: str, expected: bytes | None, wanted: bytes | None, written: list[str]) -> str | None:
    """None once the file is as wanted; otherwise the cause, which is empty if someone has edited it."""
    try:
        if os.path.lexists(left_by_a_kill := writer.partial_name(path)):
            writer.remove(left_by_a_kill)
        current = writer.content_of(path)
        if current == wanted:
            return None
        if current != expected:
            return ""
        writer.put(path, wanted)
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise PorterError(f"{path}: {error.strerror}; no file is torn, so make room and run this again") from error
        return error.strerror or str(error)
    written.append(path)
    return None
