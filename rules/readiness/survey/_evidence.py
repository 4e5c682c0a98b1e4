"""What the survey's rules share."""

from functools import cache

from porter.ir.findings import Fact
from porter.ir.source import Source
from porter.tables import table_beside


def fact(kind: str, name: str, source: Source, offset: int, detail: str = "") -> Fact:
    # Counting is quicker than `locate`, which would index every line of a file that may have no findings.
    return Fact(kind, name, source.path, source.text.count("\n", 0, offset) + 1, detail)


@cache
def table(name: str) -> list[list[str]]:
    return table_beside(__file__, f"{name}.tsv")


def is_commented_out(source: Source, offset: int) -> bool:
    """For the languages whose comments start with `#`."""
    before = source.text[source.line_at(offset).start : offset]
    return before.lstrip().startswith("#") or " # " in before
