"""Writes the instrumented copy of a tree."""

import os
import time
from collections.abc import Iterator

from porter.engine.plan import Change
from porter.ir.findings import Edit, Finding, Severity
from porter.ir.source import BYTE_EXACT, Language, Source
from porter.output.copying import write_copy
from porter.output.patching import Outcome
from porter.paths import spelled


def write_instrumented(paths: list[str], root: str, files: dict[str, bytes], output: str) -> Outcome:
    """`files` have their paths from the root."""
    outcome = write_copy(paths, root, _changes(root, files), output)
    # Objects from an earlier build were copied too, and make must find them older than what changed.
    now = time.time_ns()
    for path in outcome.written:
        os.utime(path, ns=(now, now))
    return outcome


def _changes(root: str, files: dict[str, bytes]) -> Iterator[Change]:
    for name, content in files.items():
        path = spelled(os.path.join(root, name))
        whole = Finding("", Severity.AUTOMATIC, path, 1, 1, "", (Edit.insert(0, content.decode(BYTE_EXACT)),))
        yield Change(Source(path, "", Language.DOCUMENT), not os.path.exists(path), [whole])
