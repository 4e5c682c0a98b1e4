"""Help that fits a narrow terminal."""

import shutil
from functools import partial
from typing import Any

from typer.core import TyperCommand

_NARROW = 72
_NARROW_FIRST_COLUMN = 4  # so that each option's text starts on a line of its own


class FittedCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        columns = shutil.get_terminal_size().columns
        if columns < _NARROW:
            formatter.width = min(formatter.width, columns - 1)
            formatter.write_dl = partial(formatter.write_dl, col_max=_NARROW_FIRST_COLUMN)
        super().format_help(ctx, formatter)
