"""The journal of one `apply`: every file before and after, stored before anything is changed.

A journal is `.porter/NNNN.zip` at the top of the port, called `NNNN.unfinished.zip` until all is written.
It holds `journal.json`, with the format's version and the paths, and `before/N` and `after/N` for the Nth path.
"""

import json
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from porter.errors import PorterError
from porter.output import writer
from porter.output.bounds import Bounds
from porter.paths import spelled

FOLDER = ".porter"
FORMAT = 1
_UNFINISHED = ".unfinished.zip"
_CONTENTS = "journal.json"
_LARGEST_MEMBER = 512 << 20  # well above the largest file that porter reads, once ported
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, RuntimeError)


class Entry(NamedTuple):
    path: str
    before: bytes | None  # None for a file that porter made
    after: bytes


class Journal(NamedTuple):
    root: str
    name: str

    @property
    def path(self) -> str:
        return spelled(os.path.join(self.root, FOLDER, self.name))

    @property
    def number(self) -> int:
        return int(self.name.partition(".")[0])

    @property
    def unfinished(self) -> bool:
        return self.name.endswith(_UNFINISHED)

    @contextmanager
    def _opened(self) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
        try:
            with zipfile.ZipFile(self.path) as archive:
                if any(member.file_size > _LARGEST_MEMBER for member in archive.infolist()):
                    raise ValueError("it holds a file larger than porter reads")
                contents = json.loads(archive.read(_CONTENTS))
                if contents["format"] > FORMAT:
                    raise PorterError(f"{self.path}: a newer porter wrote this journal; upgrade to use it")
                yield archive, contents
        except _DAMAGE as error:
            raise PorterError(f"{self.path}: the journal cannot be read: {error}") from error

    def paths(self) -> list[str]:
        """A journal can arrive with a downloaded tree, so it is refused whole if one path leads astray."""
        bounds = Bounds(self.root)
        with self._opened() as (_, contents):
            paths = [os.path.join(self.root, relative) for relative in contents["files"]]
            for path in paths:
                if cause := bounds.objection_to(path):
                    raise ValueError(f"it names {spelled(path)}, and {cause}")
            return list(map(spelled, paths))

    def entries(self) -> Iterator[Entry]:
        paths = self.paths()
        with self._opened() as (archive, _):
            members = set(archive.namelist())
            for number, path in enumerate(paths):
                before = archive.read(f"before/{number}") if f"before/{number}" in members else None
                yield Entry(path, before, archive.read(f"after/{number}"))

    @property
    def written_at(self) -> float:
        """From inside the archive, since a copy does not keep a file's time."""
        with self._opened() as (archive, contents):
            return float(contents.get("time") or time.mktime((*archive.getinfo(_CONTENTS).date_time, 0, 0, -1)))

    @property
    def was_written_here(self) -> bool:
        """Whether this very file is the one that this user's porter wrote, and no copy or download."""
        try:
            with self._opened() as (_, contents):
                return bool(contents.get("origin") == _origin(os.lstat(self.path), self.root))
        except PorterError:
            return False

    def finish(self) -> "Journal":
        finished = Journal(self.root, self.name.removesuffix(_UNFINISHED) + ".zip")
        os.replace(self.path, finished.path)
        return finished

    def discard(self) -> None:
        writer.remove(self.path)
        _remove_folder_if_unused(self.root)


def _origin(status: os.stat_result, root: str) -> list[int]:
    folder = os.stat(os.path.join(root, FOLDER))
    return [status.st_uid, status.st_ino, folder.st_ino, zlib.crc32(os.fsencode(os.path.realpath(root)))]


def journals_in(root: str) -> list[Journal]:
    """Oldest first. None is taken from where a link leads."""
    folder = os.path.join(root, FOLDER)
    entries = os.scandir(folder) if os.path.isdir(folder) and not os.path.islink(folder) else ()
    names = (entry.name for entry in entries if entry.is_file(follow_symlinks=False))
    journals = (Journal(root, name) for name in names if re.fullmatch(r"[0-9]{1,18}(\.unfinished)?\.zip", name))
    return sorted(journals, key=lambda journal: (journal.number, journal.name))


def record(root: str, entries: Iterable[Entry]) -> Journal:
    folder = os.path.join(root, FOLDER)
    if os.path.islink(folder):
        raise PorterError(f"{spelled(folder)}: the journal's folder is a link; remove it. Nothing was changed")
    number = max((each.number for each in journals_in(root)), default=0) + 1
    journal = Journal(root, f"{number:04}{_UNFINISHED}")
    try:
        os.makedirs(folder, exist_ok=True)
        writer.put(os.path.join(folder, ".gitignore"), b"*\n")
        with writer.replacing(journal.path, private=True) as file, zipfile.ZipFile(file, "w") as archive:
            paths: list[str] = []
            for entry in entries:
                if entry.before is not None:
                    archive.writestr(f"before/{len(paths)}", entry.before)
                archive.writestr(f"after/{len(paths)}", entry.after)
                paths.append(os.path.relpath(entry.path, root))
            origin = _origin(os.fstat(file.fileno()), root)
            archive.writestr(
                _CONTENTS, json.dumps({"format": FORMAT, "files": paths, "time": time.time(), "origin": origin})
            )
    except OSError as error:
        _remove_folder_if_unused(root)
        raise PorterError(f"{journal.path}: {error.strerror}; with no journal for undo, nothing was changed") from error
    return journal


def _remove_folder_if_unused(root: str) -> None:
    if not journals_in(root):
        with suppress(OSError):
            writer.remove(os.path.join(root, FOLDER, ".gitignore"))
            os.rmdir(os.path.join(root, FOLDER))
