"""Finds a line again after the lines around it have changed.

An anchor is `DIGEST/COUNT/COPY`. The digest is of the text, less its space, of COUNT lines from that one on: as few as
set it apart in its file. Where even several do not, COPY says which of the like places it is.
"""

import zlib
from functools import cached_property

from porter.ir.source import BYTE_EXACT

_MOST_LINES = 6


class Anchors:
    def __init__(self, text: str) -> None:
        lines = ((number, "".join(line.split())) for number, line in enumerate(text.split("\n"), 1))
        self._lines = [(number, line) for number, line in lines if line]
        self._places: dict[int, dict[str, list[int]]] = {}

    def of_line(self, number: int) -> str:
        """A blank line goes by the next one that is not."""
        index = next((self._indices[each] for each in range(number, self._last + 1) if each in self._indices), 0)
        for count in range(1, _MOST_LINES + 1):
            digest = self._digest(index, count)
            copies = self._by_digest(count).get(digest, [index])
            if len(copies) == 1:
                break
        return f"{digest}/{count}/{copies.index(index) + 1}"

    def line_of(self, anchor: str) -> int | None:
        """None once the text is gone."""
        digest, *numbers = anchor.split("/")
        if len(numbers) != 2 or not all(each.isdecimal() and len(each) < 9 for each in numbers):
            return None
        count, copy = map(int, numbers)
        copies = self._by_digest(min(count, _MOST_LINES)).get(digest, [])
        return self._lines[copies[copy - 1]][0] if 0 < copy <= len(copies) else None

    @cached_property
    def _indices(self) -> dict[int, int]:
        return {number: index for index, (number, _) in enumerate(self._lines)}

    @property
    def _last(self) -> int:
        return self._lines[-1][0] if self._lines else 0

    def _digest(self, index: int, count: int) -> str:
        text = "\n".join(line for _, line in self._lines[index : index + count])
        return f"{zlib.crc32(text.encode(BYTE_EXACT)):08x}"

    def _by_digest(self, count: int) -> dict[str, list[int]]:
        if count not in self._places:
            self._places[count] = {}
            for index in range(len(self._lines)):
                self._places[count].setdefault(self._digest(index, count), []).append(index)
        return self._places[count]
