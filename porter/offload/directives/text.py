"""Splits directive text at brackets and separators."""

import re
from collections.abc import Iterator

_MARK = re.compile(r"""'[^']*'|"[^"]*"|::|[][(){},:?]""")
_PARTNERS = {"(": ")", "[": "]", "{": "}"}


class MalformedError(Exception):
    """A directive breaks OpenACC's grammar. The message says how."""


def _marks(text: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each mark, with the number of brackets that are open after it."""
    expected: list[str] = []
    for mark in _MARK.finditer(text, start):
        if mark[0] in _PARTNERS:
            expected.append(_PARTNERS[mark[0]])
        elif mark[0] in _PARTNERS.values() and (not expected or expected.pop() != mark[0]):
            raise MalformedError(f"'{mark[0]}' closes nothing")
        yield mark, len(expected)
    if expected:
        raise MalformedError(f"a '{expected[-1]}' is missing")


def bracketed(text: str, opening: int) -> tuple[str, int]:
    """What the bracket at an offset encloses, and the offset after its partner."""
    closing = next(mark for mark, depth in _marks(text, opening) if depth == 0)
    return text[opening + 1 : closing.start()].strip(), closing.end()


def split(text: str, separator: str) -> list[str]:
    """The parts between the commas or colons that no bracket encloses. The colon of `?:` does not count."""
    parts, start, questions = [], 0, 0
    for mark, depth in _marks(text):
        if depth == 0 and mark[0] == "?":
            questions += 1
        elif depth == 0 and mark[0] == ":" and questions:
            questions -= 1
        elif depth == 0 and mark[0] == separator:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]
