"""Lists what lies in a folder, and what is left out there."""

import os
from collections.abc import Callable

from porter.discovery.ignores import ignores_above
from porter.paths import spelled

_TOOLS_OWN = frozenset({".git", ".hg", ".svn", ".porter", "__pycache__", "CMakeFiles"})
_BUILD_TREE_MARKS = frozenset({"CMakeCache.txt", "meson-private", "pyvenv.cfg", "conda-meta"})
_SOURCE_TREE_MARKS = frozenset({"CMakeLists.txt", "meson.build"})


def is_generated_folder(path: str) -> bool:
    """Whether a folder belongs to a tool: version control, a build tree or an environment."""
    names = {name for name in _BUILD_TREE_MARKS | _SOURCE_TREE_MARKS if os.path.exists(os.path.join(path, name))}
    return os.path.basename(path) in _TOOLS_OWN or _is_build_tree(path, names)


def _is_build_tree(path: str, names: set[str]) -> bool:
    is_marked = not names.isdisjoint(_BUILD_TREE_MARKS) and names.isdisjoint(_SOURCE_TREE_MARKS)
    return is_marked or os.path.basename(path) == "node_modules"


class Listing:
    """What one or more walks have met. Links are never followed."""

    def __init__(self, is_excluded: Callable[[str], bool]) -> None:
        self.is_excluded = is_excluded
        self.files: list[str] = []
        self.links: list[str] = []
        self.ignored: dict[str, bool] = {}  # each with whether git said so, which knows that it is untracked
        self.build_trees: list[str] = []
        self.empty_folders: list[str] = []
        self.unreadable: dict[str, str] = {}  # folders that could not be listed, with the cause

    @property
    def leaves_out_anything(self) -> bool:
        return bool(self.links or self.ignored or self.build_trees or self.empty_folders)

    def walk(self, top: str) -> None:
        top = os.path.abspath(top)
        pending = [(top, spelled(top), ignores_above(top))]
        while pending:
            folder, name, ignores = pending.pop()
            try:
                entries = list(os.scandir(folder))
            except OSError as error:
                self.unreadable[name] = error.strerror or str(error)
                continue
            names = {entry.name for entry in entries}
            if folder != top and _is_build_tree(folder, names):
                self.build_trees.append(name)
                continue
            if not names:
                self.empty_folders.append(name)
            ignores = ignores.within(folder, names)
            prefix = "" if name == "." else os.path.join(name, "")
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if entry.name in _TOOLS_OWN or entry.name.startswith("._"):  # the latter are macOS's side files
                    continue
                if self.is_excluded(entry.path + "/" if is_folder else entry.path):
                    continue
                if ignores.covers(entry.path, is_folder):
                    self.ignored[prefix + entry.name] = ignores.from_git is not None
                elif is_folder:
                    pending.append((entry.path, spelled(entry.path), ignores))
                elif entry.is_symlink():
                    self.links.append(prefix + entry.name)
                elif entry.is_file():
                    self.files.append(prefix + entry.name)
