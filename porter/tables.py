"""Reads the tab-separated tables in which porter and its packs keep their facts."""

import os

from porter.errors import PorterError


def table_lines(folder: str, name: str) -> list[str]:
    """The lines under the heading, not yet split. A table that does not exist has none."""
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        return []
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return list(filter(None, file.read().split("\n")[1:]))
    except OSError as error:
        raise PorterError(f"{path}: {error.strerror}") from error


def table_rows(folder: str, name: str) -> list[list[str]]:
    return [line.split("\t") for line in table_lines(folder, name)]


def table_beside(module_file: str, name: str) -> list[list[str]]:
    """The rows of a table that lies next to a module: `table_beside(__file__, "flags.tsv")`."""
    return table_rows(os.path.dirname(module_file), name)
