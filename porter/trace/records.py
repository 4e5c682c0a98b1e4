"""Reads trace files. docs/trace.md has the format, and the files in runtime/ write it."""

import os
import re
import struct
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from porter.errors import PorterError
from porter.trace.sites import EACH, Role, Site, Variable, site_from

MAGIC = b"PORTERTR"
VERSION = 1

_HEAD = struct.Struct("<Iiq")
_SUMMARY = struct.Struct("<6q6d")
_FILE_NAME = re.compile(r"rank-(\d+)\.trace")


class Record(IntEnum):
    START = 1
    TEXT = 2
    PASSED = 3
    WATCHED = 4
    DATA = 5
    DONE = 6
    EXIT = 7
    FULL = 8
    NAME = 9


class ValueType(NamedTuple):
    name: str
    size: int
    epsilon: float = 0  # none for integers


VALUE_TYPES = (
    ValueType("unknown", 0),
    ValueType("float32", 4, 2**-23),
    ValueType("float64", 8, 2**-52),
    ValueType("float16", 2, 2**-10),
    ValueType("bfloat16", 2, 2**-7),
    *(ValueType(f"int{8 * size}", size) for size in (1, 2, 4, 8)),
    *(ValueType(f"uint{8 * size}", size) for size in (1, 2, 4)),
)


class Summary(NamedTuple):
    """The values of one variable. Sums and extremes leave out what is not finite."""

    type: ValueType
    elements: int
    address: int
    zeros: int
    not_finite: int
    digest: int
    sum: float
    absolute: float
    squares: float
    weighted: float
    least: float
    greatest: float


@dataclass(slots=True, eq=False)
class Event:
    """One run of a site."""

    site: Site
    step: int  # how many times the site has run, with this time
    data: list[tuple[Variable, Summary]] | None = None  # None unless the step was chosen
    status: int | None = None  # None unless it failed, or was chosen and ended


@dataclass
class Trace:
    """What one process did."""

    path: str
    threads: dict[int, list[Event]] = field(default_factory=dict)
    is_poisoned: bool = False
    has_exited: bool = False
    is_full: bool = False


def trace_files(path: str) -> dict[int, str]:
    """The file of each rank in a folder, or a single file as rank 0."""
    if not os.path.exists(path):
        raise PorterError(f"{path}: no such file or folder")
    if not os.path.isdir(path):
        return {0: path}
    names = filter(None, map(_FILE_NAME.fullmatch, os.listdir(path)))
    files = {int(name[1]): os.path.join(path, name[0]) for name in names}
    if not files:
        raise PorterError(f"{path} holds no trace; run the program that was built from `porter trace`'s copy")
    return dict(sorted(files.items()))


def read_trace(path: str) -> Trace:
    """A file that ends in the middle of a record is read up to there."""
    with open(path, "rb") as file:
        header = file.read(16)
        if len(header) < 16 or not header.startswith(MAGIC):
            raise PorterError(f"{path} is not a trace")
        if (version := int.from_bytes(header[8:], "little")) != VERSION:
            raise PorterError(f"{path} has format {version}, and this porter reads format {VERSION}")
        reader = _Reader(Trace(path), file.read())
    try:
        reader.read()
    except (ValueError, LookupError) as error:
        raise PorterError(f"{path} is damaged at byte {16 + reader.offset:,}") from error
    return reader.trace


class _Reader:
    def __init__(self, trace: Trace, content: bytes) -> None:
        self.trace = trace
        self.offset = 0
        self._content = content
        self._sites: dict[int, Site] = {}
        self._descriptions: dict[int, str] = {}
        self._names: dict[int, str] = {}  # for the next summary of each thread
        self._repeats: dict[int, Counter[str]] = {}  # of each name in each thread's latest event
        self._latest: dict[tuple[int, int], Event] = {}  # by thread and site

    def read(self) -> None:
        content = self._content
        while self.offset + _HEAD.size <= len(content) and not self.trace.is_full:
            word, site, value = _HEAD.unpack_from(content, self.offset)
            kind, thread = word & 0xFF, word >> 8
            length = value if kind in (Record.TEXT, Record.NAME) else _SUMMARY.size if kind == Record.DATA else 0
            start = self.offset + _HEAD.size
            if length < 0:
                raise ValueError("a negative length")
            if start + length > len(content):
                return
            self._take(kind, thread, site, value, content[start : start + length])
            self.offset = start + length

    def _take(self, kind: int, thread: int, site: int, value: int, body: bytes) -> None:
        match kind:
            case Record.PASSED | Record.WATCHED:
                if site not in self._sites:
                    self._sites[site] = site_from(self._descriptions[site])
                event = Event(self._sites[site], value)
                self.trace.threads.setdefault(thread, []).append(event)
                self._latest[thread, site] = event
                if kind == Record.WATCHED:
                    event.data = []
                    self._repeats[thread] = Counter()
            case Record.DATA:
                self._add_summary(self._latest[thread, site], thread, value, body)
            case Record.DONE:
                self._latest[thread, site].status = value
            case Record.TEXT:
                self._descriptions[site] = self._descriptions.get(site, "") + body.decode(errors="replace")
            case Record.NAME:
                self._names[thread] = self._names.get(thread, "") + body.decode(errors="replace")
            case Record.START:
                self.trace.is_poisoned = bool(value)
            case Record.EXIT:
                self.trace.has_exited = True
            case Record.FULL:
                self.trace.is_full = True
            case _:
                raise ValueError("an unknown record")

    def _add_summary(self, event: Event, thread: int, index: int, body: bytes) -> None:
        """A name leads on from the site's variable: an allocation as `name#number`, then a field as `+offset`."""
        if event.data is None:
            raise ValueError("a summary of a launch that has none")
        path = self._names.pop(thread, "")
        variable = event.site.variables[index] if index >= 0 else Variable("", Role.WRITES)
        if path:
            joint = " -> " if variable.name and not path.startswith("+") else ""
            variable = variable._replace(name=variable.name + joint + path)
        type_code, *rest = _SUMMARY.unpack(body)
        if EACH in variable.name:  # one summary for each element of an array of structs
            self._repeats[thread][variable.name] += 1
            variable = variable._replace(name=f"{variable.name}#{self._repeats[thread][variable.name]}")
        event.data.append((variable, Summary(VALUE_TYPES[type_code], *rest)))
