"""Takes a tree's support file apart and puts it together again.

Each section's heading, and the frame's end mark, carry a stamp: the digest of the text as porter wrote it. So a later
porter can tell what the user has edited. `unstamped.tsv` has the digests of release 0.1.0, which wrote no stamps.
"""

import re
import zlib
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from porter.ir.source import BYTE_EXACT
from porter.project.support.sections import END_OF_LINES, END_OF_SECTIONS, Sections
from porter.tables import table_beside

_STAMP = r"(?: \(([0-9a-f]{8})\))?"
_HEADING = rf"(?m)^.*porter: section (\w+/\w+){_STAMP}.*\n"
_END = rf"(?m)^.*{END_OF_SECTIONS}{_STAMP}.*\n?"
_LINES_MARK = rf"(?m)^.*{END_OF_LINES}.*"


class Part(NamedTuple):
    """A section, or the frame around the sections, as a tree has it."""

    name: str  # the frame goes by the file's name
    offset: int
    text: str  # a section's starts with its heading
    is_edited: bool
    is_outdated: bool  # whether porter now has other text for it
    lines: str = ""  # those that rules have added to it


class Contents:
    def __init__(self, text: str, file_name: str, sections: Sections) -> None:
        """`text` has bare line feeds. Raises `ValueError` if it has lost its end mark."""
        end = re.search(_END, text)
        if not end:
            raise ValueError(f"it has no '{END_OF_SECTIONS}' line")
        self._sections = sections
        headings = list(re.finditer(_HEADING, text[: end.start()]))
        bounds = [*(heading.start() for heading in headings), end.start()]
        self._head, self._tail = text[: bounds[0]], text[end.start() :]
        self._new_frame = sections.frame(file_name)
        new_digest = _digest_around(self._new_frame, _END)
        digest = _digest(self._head, text[end.end() :])
        written = end[1] or _unstamped().get(file_name, new_digest)
        is_edited = digest not in (written, new_digest)
        self.frame = Part(file_name, 0, "", is_edited, new_digest not in (written, digest))
        self.parts = {
            heading[1]: self._part(heading, text[start:stop])
            for heading, (start, stop) in zip(headings, pairwise(bounds), strict=True)
        }
        if len(self.parts) < len(headings):
            raise ValueError("it has a section twice, as after a merge")

    def _part(self, heading: re.Match[str], text: str) -> Part:
        name, body = heading[1], text[len(heading[0]) :]
        section = self._sections.find(name)
        if not section:  # from a pack that is not loaded
            return Part(name, heading.start(), text, is_edited=False, is_outdated=False)
        new_digest = _digest_around(section.body, _LINES_MARK)
        written = heading[2] or _unstamped().get(name, new_digest)
        if (lines := _added_lines(body, new_digest)) is not None:
            return Part(name, heading.start(), text, False, False, lines)
        lines = _added_lines(body, written)
        is_edited = lines is None or (bool(lines.strip()) and END_OF_LINES not in section.body)
        return Part(name, heading.start(), text, is_edited, written != new_digest, lines or "")

    @property
    def needs(self) -> list[str]:
        """What brings the same sections, and their added lines, into another header."""
        known = [part for part in self.parts.values() if self._sections.find(part.name)]
        lines = [f"{part.name}:{line}" for part in known for line in part.lines.splitlines() if line.strip()]
        return [*(part.name for part in known), *lines]

    def rebuilt(self, needs: Iterable[str], held_back: Collection[str] = ()) -> str:
        """With what it lacks added, and with porter's present text for each part that is not edited or held back.

        Raises `ValueError` if a section has lost the mark above which lines are added.
        """
        needs = sorted(needs)
        wanted = sorted(self._sections.with_prerequisites([*self.parts, *(need.partition(":")[0] for need in needs)]))
        kept = {name for name, part in self.parts.items() if part.is_edited or not self._sections.find(name)}
        kept.update(held_back)
        # What the user has written may lean on any section above it. Otherwise the order forgets the tree's history.
        order = self._sections.with_prerequisites([*self.parts, *wanted] if kept else wanted)
        head, tail = self._head, self._tail
        if not self.frame.is_edited and self.frame.name not in held_back:
            head, tail = _stamped_frame(self._new_frame)
        end_mark = re.sub(_STAMP.removesuffix("?"), "", tail.partition("\n")[0])
        texts = {name: self.parts[name].text if name in kept else self._written(name, end_mark) for name in order}
        for need in needs:
            name, _, line = need.partition(":")
            if line and not holds_line(texts[name], line):
                mark = re.search(_LINES_MARK, texts[name])
                if not mark:
                    raise ValueError(f"its section {name} has no '{END_OF_LINES}' line")
                texts[name] = f"{texts[name][: mark.start()]}{line}\n{texts[name][mark.start() :]}"
        return "".join([head, *texts.values(), tail])

    def _written(self, name: str, end_mark: str) -> str:
        body = self._sections.needed_for(name).body
        heading = end_mark.replace("end of sections", f"section {name} ({_digest_around(body, _LINES_MARK)})")
        lines = self.parts[name].lines if name in self.parts else ""
        return f"{heading}\n{re.sub(_LINES_MARK, lambda mark: lines + mark[0], body)}\n\n"


def holds_line(section: str, line: str) -> bool:
    """The first line stands for a whole procedure, whose body may have been edited."""
    first, start = line.splitlines()[0], 0
    while (start := section.find(first, start)) >= 0:
        start += len(first)
        if not re.match(r"\w", section[start : start + 1]):
            return True
    return False


def _stamped_frame(frame: str) -> tuple[str, str]:
    """What comes before the sections, and what after."""
    start = frame.rfind("\n", 0, frame.index(END_OF_SECTIONS)) + 1
    stamped = f"{END_OF_SECTIONS} ({_digest_around(frame, _END)})"
    return frame[:start], frame[start:].replace(END_OF_SECTIONS, stamped, 1)


@cache
def _unstamped() -> dict[str, str]:
    return {row[0]: row[1] for row in table_beside(__file__, "unstamped.tsv")}


def _checksum(text: str, earlier: int = 0) -> int:
    """Space does not count, so that neither line ends nor a formatter make a section an edited one."""
    return zlib.crc32("".join(text.split()).encode(BYTE_EXACT), earlier)


def _digest(before_mark: str, after_mark: str) -> str:
    return f"{_checksum(before_mark, _checksum(after_mark)):08x}"


def _digest_around(text: str, mark_pattern: str) -> str:
    mark = re.search(mark_pattern, text)
    return _digest(text[: mark.start()], text[mark.end() :]) if mark else _digest(text, "")


def _added_lines(body: str, digest: str) -> str | None:
    """The lines that, once taken from above the mark, leave a text with this digest. None if there are no such."""
    mark = re.search(_LINES_MARK, body)
    if not mark:
        return "" if _digest(body, "") == digest else None
    lines = re.findall(r".*\n", body[: mark.start()])
    checksum = _checksum(body[mark.end() :])
    for count, line in enumerate([*lines, "end"]):
        if f"{checksum:08x}" == digest and line.strip():
            return "".join(lines[count:])
        checksum = _checksum(line, checksum)
    return None
