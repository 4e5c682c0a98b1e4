"""Support files: what a port needs beyond renaming, put together from the sections that the tree uses.

A pack's `support/` folder holds sections. The frame that takes them has the name of the file that users get.
"""

import os
import re
from collections.abc import Iterable

from porter.errors import PorterError
from porter.frontends.c.placement import first_include_point, insert_line
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Rank
from porter.ir.source import BYTE_EXACT
from porter.packs.loader import Packs
from porter.paths import enclosing_folders, spelled

END_OF_SECTIONS = "porter: end of sections"
END_OF_LINES = "porter: end of lines"
_NEEDS = r"(?m)^.*porter: needs ([\w/ ]*\w).*\n"


class Support:
    def __init__(self, packs: Packs, root: str) -> None:
        self._packs = packs
        self._root = root
        self._names = {name for pack in packs.all for name in pack.manifest.get("support", [])}
        self._sections: dict[str, tuple[str, str]] = {}
        self._paths: dict[str, str] = {}
        self._present: dict[str, str] = {}

    def owns(self, path: str) -> bool:
        return os.path.basename(path) in self._names

    def path_for(self, need: str) -> str:
        """The support file that holds a section: the one that an earlier run wrote, or a new one in the root."""
        name = self._section(need)[0]
        if name not in self._paths:
            candidates = [spelled(os.path.join(folder, name)) for folder in enclosing_folders(self._root)]
            self._paths[name] = next(filter(os.path.exists, candidates), candidates[0])
        return self._paths[name]

    def include_edits(self, unit: CUnit, needs: Iterable[str]) -> list[Edit]:
        """The `#include` lines that a file still lacks for these sections."""
        return [edit for path in sorted(set(map(self.path_for, needs))) for edit in unit.derived(_inclusion, path)]

    def frame(self, path: str) -> str:
        name = os.path.basename(path)
        frames = (os.path.join(pack.folder, "support", name) for pack in self._packs.all)
        return _read(next(filter(os.path.exists, frames)))

    def provides(self, need: str) -> bool:
        """Whether an earlier run has written this already."""
        path = self.path_for(need)
        if path not in self._present:
            self._present[path] = _read(path) if os.path.isfile(path) else ""
        return _holds(self._present[path], need)

    def extended(self, text: str, needs: Iterable[str]) -> str | None:
        """A support file with what it lacks added, and its hand edits kept. None if it has lost its end mark."""
        for need in self._with_prerequisites(sorted(needs), []):
            if _holds(text, need):
                continue
            section, _, line = need.partition(":")
            start = (_section_start(text, section) or 0) if line else 0
            end = re.compile(rf"(?m)^.*{END_OF_LINES if line else END_OF_SECTIONS}[^\r\n]*").search(text, start)
            if not end:
                return None
            added = line or f"{end[0].replace('end of sections', f'section {need}')}\n{self._body(need)}\n"
            text = f"{text[: end.start()]}{added}\n{text[end.start() :]}"
        return text

    def _body(self, need: str) -> str:
        name, section = self._section(need)
        body = re.sub(_NEEDS, "", section).strip("\n")
        if not name.endswith(".h") or END_OF_LINES in body:
            return body
        guard = "PORTER_" + re.sub(r"\W", "_", need).upper()  # lets two ported trees share a program
        return f"#ifndef {guard}\n#define {guard}\n{body}\n#endif"

    def _with_prerequisites(self, needs: Iterable[str], ordered: list[str]) -> list[str]:
        for need in needs:
            if need not in ordered:
                section, _, line = need.partition(":")
                earlier = [section] if line else " ".join(re.findall(_NEEDS, self._section(need)[1])).split()
                self._with_prerequisites(earlier, ordered)
                ordered.append(need)
        return ordered

    def _section(self, need: str) -> tuple[str, str]:
        """The name of the support file that a section belongs in, and the section's text."""
        need = need.partition(":")[0]
        if need not in self._sections:
            pack_name, _, section = need.partition("/")
            pack = self._packs.by_name[pack_name]
            for name in pack.manifest.get("support", []):
                path = os.path.join(pack.folder, "support", section + os.path.splitext(name)[1])
                if os.path.exists(path):
                    self._sections[need] = (name, _read(path))
                    break
            else:
                raise PorterError(f"{pack.folder}: there is no support section '{section}'")
        return self._sections[need]


def _section_start(text: str, section: str) -> int | None:
    heading = re.search(rf"porter: section {section}(?!\w)", text)
    return heading.end() if heading else None


def _inclusion(unit: CUnit, path: str) -> list[Edit]:
    if any(os.path.basename(each.header) == os.path.basename(path) for each in unit.includes):
        return []
    line = f'#include "{_byte_exact(path, os.path.dirname(unit.path) or ".")}"'
    return [insert_line(unit, unit.derived(first_include_point), line, Rank.SUPPORT)]


def _holds(text: str, need: str) -> bool:
    section, _, line = need.partition(":")
    start = _section_start(text, section)
    if start is None or not line:
        return start is not None
    body = text[start:].partition("porter: section ")[0]
    # The first line stands for a whole procedure, whose body may have been edited.
    return re.search(rf"{re.escape(line.splitlines()[0])}(?!\w)", body) is not None


def _read(path: str) -> str:
    with open(path, encoding=BYTE_EXACT) as file:
        return file.read()


def _byte_exact(path: str, folder: str) -> str:
    return os.fsencode(os.path.relpath(path, folder)).decode(BYTE_EXACT)
