"""The sections that the packs offer. A pack's `support/` folder holds them, and the frames that take them."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from porter.errors import PorterError
from porter.ir.source import BYTE_EXACT
from porter.packs.loader import Packs

END_OF_SECTIONS = "porter: end of sections"
END_OF_LINES = "porter: end of lines"
_NEEDS = r"(?m)^.*porter: needs ([\w/ ]*\w).*\n"
_PORTERS_NAME = r"\b(?:porter|PORTER)_\w+"


class Section(NamedTuple):
    file_name: str  # of the support file that it belongs in
    body: str  # as users get it
    prerequisites: list[str]


def porters_names_in(text: str) -> set[str]:
    return set(re.findall(_PORTERS_NAME, text))


class Sections:
    def __init__(self, packs: Packs) -> None:
        self._packs = packs
        self._read: dict[str, Section | None] = {}
        self.file_names = {name for pack in packs.all for name in pack.manifest.get("support", [])}

    def find(self, name: str) -> Section | None:
        """By its name in users' files, "pack/section"."""
        if name not in self._read:
            self._read[name] = self._from_its_pack(name)
        return self._read[name]

    def needed_for(self, need: str) -> Section:
        name = need.partition(":")[0]
        section = self.find(name)
        if not section:
            raise PorterError(f"a rule needs the support section '{name}', which no pack has")
        return section

    def _from_its_pack(self, name: str) -> Section | None:
        pack_name, _, stem = name.partition("/")
        pack = self._packs.by_name.get(pack_name)
        for file_name in pack.manifest.get("support", []) if pack else ():
            path = os.path.join(pack.folder, "support", stem + os.path.splitext(file_name)[1]) if pack else ""
            if os.path.exists(path):
                text = read_text(path)
                body = re.sub(_NEEDS, "", text).strip("\n")
                if file_name.endswith(".h") and END_OF_LINES not in body:
                    guard = "PORTER_" + re.sub(r"\W", "_", name).upper()  # lets two ported trees share a program
                    body = f"#ifndef {guard}\n#define {guard}\n{body}\n#endif"
                return Section(file_name, body, " ".join(re.findall(_NEEDS, text)).split())
        return None

    def frame(self, file_name: str) -> str:
        frames = (os.path.join(pack.folder, "support", file_name) for pack in self._packs.all)
        return read_text(next(filter(os.path.exists, frames)))

    def with_prerequisites(self, names: Iterable[str]) -> list[str]:
        """In the order given, except that each comes after all that it needs."""
        ordered: dict[str, None] = {}

        def add(name: str) -> None:
            if name not in ordered:
                section = self.find(name)
                for earlier in section.prerequisites if section else ():
                    add(earlier)
                ordered[name] = None

        for name in names:
            add(name)
        return list(ordered)

    def defining(self, word: str, file_name: str) -> list[str]:
        """The sections that bring one of porter's names: they have it, and need no other section that has it."""
        holders = [name for name in self._by_word.get(word, ()) if self.needed_for(name).file_name == file_name]
        return [name for name in holders if set(self.with_prerequisites([name])).intersection(holders) == {name}]

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        by_word: dict[str, list[str]] = {}
        for pack in (pack for pack in self._packs.all if pack.manifest.get("support")):
            folder = os.path.join(pack.folder, "support")
            for entry in sorted(set(os.listdir(folder)) - self.file_names) if os.path.isdir(folder) else ():
                name = f"{pack.name}/{os.path.splitext(entry)[0]}"
                section = self.find(name)
                code = re.sub(r"(?s)/\*.*?\*/", "", section.body) if section else ""
                for word in porters_names_in(code):
                    by_word.setdefault(word, []).append(name)
        return by_word


def read_text(path: str) -> str:
    with open(path, encoding=BYTE_EXACT) as file:
        return file.read()
