"""What git ignores, and what the user excludes."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from porter.git import run_git
from porter.paths import enclosing_folders


class _Pattern(NamedTuple):
    """A line of a `.gitignore`."""

    base: str  # its folder, with a closing slash
    matcher: Any  # pathspec's
    folders_only: bool
    depth: int | None  # the parts of a path that it spans; 0 for a bare name, None with `**`
    last_part: Any = None  # with `**`, the matcher for the name at its end

    def matches(self, path: str, is_folder: bool) -> bool:
        """pathspec also takes what lies below a match. git decides afresh at each level."""
        if self.folders_only and not is_folder:
            return False
        relative = path.removeprefix(self.base)
        if self.depth == 0:
            relative = os.path.basename(relative)
        elif self.depth not in (None, relative.count("/") + 1) or (
            self.last_part and self.last_part.match_file(os.path.basename(relative)) is None
        ):
            return False
        return self.matcher.match_file(relative) is not None


class Ignores(NamedTuple):
    """What is ignored in one folder. git answers where it can, since only it knows which files are tracked."""

    from_git: frozenset[str] | None = None
    patterns: tuple[_Pattern, ...] = ()  # outermost first

    def covers(self, path: str, is_folder: bool) -> bool:
        if self.from_git is not None:
            return path in self.from_git
        if path.endswith("/CMakeLists.txt"):  # often under a `*.txt`, and always tracked
            return False
        last = next((each for each in reversed(self.patterns) if each.matches(path, is_folder)), None)
        return bool(last and last.matcher.include)

    def within(self, folder: str, names: set[str]) -> "Ignores":
        """For a folder below, whose entries have these names. It may be a repository of its own."""
        ignores = Ignores(_ignored_by_git(folder)) if ".git" in names else self
        if ignores.from_git is None and ".gitignore" in names:
            return ignores._replace(patterns=(*ignores.patterns, *_patterns_in(folder)))
        return ignores


def ignores_above(folder: str) -> Ignores:
    """What the repository around a folder ignores in it, unless that is the folder itself, which was asked for."""
    folders = enclosing_folders(folder)
    if len(folders) == 1 or not os.path.exists(os.path.join(folders[-1], ".git")):
        return Ignores()
    ignores = Ignores()
    for outer, inner in zip(reversed(folders), reversed(folders[:-1]), strict=False):
        ignores = ignores._replace(patterns=(*ignores.patterns, *_patterns_in(outer)))
        if ignores.covers(inner, is_folder=True):
            return Ignores()
    from_git = _ignored_by_git(folder)
    return ignores if from_git is None else Ignores(from_git)


def _ignored_by_git(folder: str) -> frozenset[str] | None:
    listing = run_git("ls-files -z --others --ignored --exclude-standard --directory".split(), folder)
    if listing.problem:
        return None
    names = (os.fsdecode(name).rstrip("/") for name in listing.output.split(b"\0")[:-1])
    return frozenset(os.path.join(folder, name) for name in names) if b"./\0" not in listing.output else None


def _patterns_in(folder: str) -> list[_Pattern]:
    try:
        with open(os.path.join(folder, ".gitignore"), encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = file.read().splitlines()
    except OSError:
        return []
    patterns = []
    for line in lines:
        trimmed = line if line.endswith("\\ ") else line.rstrip(" ")
        glob = trimmed.removesuffix("/")
        parts = glob.removeprefix("!").removeprefix("/").count("/") + 1
        depth = 0 if "/" not in glob else None if "**" in glob else parts
        last_part = _compiled("/" + glob.rpartition("/")[2]) if depth is None else []
        base, folders_only = os.path.join(folder, ""), glob != trimmed
        patterns += [_Pattern(base, each, folders_only, depth, *last_part) for each in _compiled(glob)]
    return patterns


def _compiled(pattern: str) -> list[Any]:
    from pathspec import GitIgnoreSpec  # slow to import, and the hook seldom needs it

    try:
        return [each for each in GitIgnoreSpec.from_lines([pattern]).patterns if each.include is not None]
    except ValueError:
        return []  # git, too, passes over a pattern that is malformed


def exclusion(patterns: tuple[str, ...], bases: list[str]) -> Callable[[str], bool]:
    """Tells whether the user's patterns, read from any of these folders, cover a path. A folder's ends in a slash."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    specs = {}
    for base in map(os.path.abspath, bases):
        compiled = (each for pattern in patterns for each in _compiled(pattern.removeprefix("./").removeprefix(base)))
        specs[os.path.join(base, "")] = GitIgnoreSpec(list(compiled))
    return lambda path: any(
        path.startswith(base) and spec.match_file(path[len(base) :]) for base, spec in specs.items()
    )
