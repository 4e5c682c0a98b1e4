"""Checks a user's pack, so that a slip in it gets a message and not a wrong port."""

import os
import re

from porter.errors import PorterError
from porter.packs.pack import MANIFEST, Pack
from porter.tables import table_lines

_RELEASE = r"(?:\d+\.\d+)?"
_ROWS = {
    "names.tsv": (rf"[\w:]+\t\w*(?:\t[\w:]*(?:\t{_RELEASE}(?:\t{_RELEASE}(?:\t.*)?)?)?)?", "name, kind and target"),
    "headers.tsv": (r"[\w./+-]+\t[\w./+-]*(?:\t.*)?", "header and target"),
    "advice.tsv": (r"[^\t]+\t.+", "pattern and advice"),
}


def check_pack(pack: Pack) -> None:
    for key in ("triggers", "watches", "handles", "shims", "support"):
        names = pack.manifest.get(key, [])
        in_folder = key in ("shims", "support")
        if not isinstance(names, list) or not all(
            isinstance(name, str) and not (in_folder and "/" in name) for name in names
        ):
            raise PorterError(f"{os.path.join(pack.folder, MANIFEST)}: '{key}' must be a list of plain names")
    for table, (row, columns) in _ROWS.items():
        for line in table_lines(pack.folder, table):
            if not re.fullmatch(row, line):
                path = os.path.join(pack.folder, table)
                raise PorterError(f"{path}: a row needs {columns}, parted by tabs, and this is not one: {line}")
