"""The directives that map device data and move it."""

from collections.abc import Iterable
from typing import NamedTuple

from porter.frontends.fortran.lexer import SourceStatement
from porter.ir.pragmas import Line
from porter.ir.source import words_in
from porter.offload.fortran.writing import plain

from .change import omp
from .file import File

ALLOCATE = "target enter data map(alloc: {})"
COPY_IN = "target enter data map(to: {})"
RENEW = "target enter data map(always, to: {})"
RELEASE = "target exit data map(delete: {})"
TO_DEVICE = "target update to({})"
TO_HOST = "target update from({})"


class Move(NamedTuple):
    directive: str
    item: str
    guard: str = ""


def directives(file: File, moves: Iterable[Move]) -> list[Line]:
    """One for all the items of a kind. Compilers take only one section of an array in each.

    An item comes in a later directive than those that its subscripts name.
    """
    groups: dict[tuple[str, str, int], list[str]] = {}
    turns: dict[tuple[str, str], int] = {}
    for move in dict.fromkeys(moves):
        variable, _, subscripts = plain(move.item).partition("(")
        named = (name for _, name in turns if name == variable or words_in(name) <= words_in(subscripts))
        turn = turns[move.directive, variable] = 1 + max(
            (turns.get((move.directive, name), 0) for name in named), default=0
        )
        groups.setdefault((move.directive, move.guard, turn), []).append(move.item)
    return [
        line
        for (directive, guard, _), items in groups.items()
        for line in file.builds.guarded([omp(directive.format(", ".join(items)))], guard)
    ]


def not_yet(file: File, moves: Iterable[Move], statement: SourceStatement, is_behind: bool) -> list[Move]:
    """Those that no directive beside the statement makes, as one does where the statement has been ported."""
    present = [(plain(each.text), words_in(each.text.lower())) for each in file.directives_beside(statement, is_behind)]

    def is_made(move: Move) -> bool:
        kind = plain(move.directive).partition("(")[0].removesuffix("map")
        return any(text.startswith(kind) and words_in(move.item.lower()) <= words for text, words in present)

    return [move for move in moves if not is_made(move)]
