"""Where porter may write in place."""

import os
import re
from functools import cache

from porter.paths import RECORD, lies_in, project_folders, top_of_project

_KEPT_BY_TOOLS = frozenset({".git", ".hg", ".svn", ".porter"})


def is_porters_own(path: str) -> bool:
    """Whether a file is named like a support file or a record, which serve the files below and beside them."""
    name = os.path.basename(path)
    return name == RECORD or bool(re.fullmatch(r"porter_\w+\.\w+", name))


class Bounds:
    """Below `root`, and never through a link or into version control. Only porter's own files may lie above it."""

    def __init__(self, root: str) -> None:
        self._root = os.path.abspath(root)
        self._above = project_folders(root)
        self._top = top_of_project(root)
        self._on_the_way = cache(self._objection_to_folder)

    def objection_to(self, path: str) -> str:
        """Empty if the file may be written."""
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.basename(path).lower() in _KEPT_BY_TOOLS:
            return "it belongs to version control"
        if lies_in(folder, self._root):
            return self._on_the_way(folder, self._root)
        if is_porters_own(path) and folder in self._above:
            return ""
        if is_porters_own(path) and lies_in(folder, self._top):
            return self._on_the_way(folder, self._top)
        return "it lies outside the tree"

    @staticmethod
    def _objection_to_folder(folder: str, start: str) -> str:
        while folder != start:
            if os.path.basename(folder).lower() in _KEPT_BY_TOOLS:
                return "it belongs to version control"
            if os.path.islink(folder):
                return "it lies behind a link"
            folder = os.path.dirname(folder)
        return ""
