"""`--output FILE`, for the commands that write a report."""

import os
import re
from collections.abc import Iterable

from porter.errors import PorterError
from porter.paths import start_of


def check_report_file(path: str, start_of_a_report: bytes) -> None:
    """Before the work, which may take a while. Only a file that starts with the pattern may be overwritten."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise PorterError(f"{path}: --output needs the name of a file, in a folder that exists")
    if os.path.isfile(path) and os.path.getsize(path) and not re.match(start_of_a_report, start_of(path)):
        raise PorterError(f"{path}: this file is no report of porter's, so it is not overwritten")


def write_report_file(path: str, parts: Iterable[bytes]) -> None:
    from porter.output import writer

    is_special = os.path.exists(path) and not os.path.isfile(path)  # a pipe or a device must not be replaced
    real = os.path.realpath(path)
    with open(path, "wb") if is_special else writer.replacing(real, real if os.path.exists(real) else None) as file:
        file.writelines(parts)
