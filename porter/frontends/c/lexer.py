"""Tells code from comments and literals, and matches brackets, without parsing."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from porter.frontends.c.tokens import Tokenizer
from porter.ir.source import BYTE_EXACT, Span

# Each alternative starts with its own character, so the engine skips quickly to the next candidate.
_NOT_CODE = re.compile(
    r"""(
      //[^\n\\]*(?:\\(?:\r?\n)?[^\n\\]*)*\n?
    | /\*.*?(?:\*/|\Z)
    | "(?<=R")([^\s()\\"]{0,16})\(.*?(?:\)\2"|\Z)
    | "[^"\\\n]*(?:\\(?:\r\n|.)[^"\\\n]*)*"?
    | '(?:(?<!\w')|(?<=\b[LuU]')|(?<=\bu8')|(?<=case')|(?<=return'))(?:[^'\\\n]|\\.){1,12}'
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


def _blank_all_but(kept: bytes) -> bytes:
    return bytes(byte if byte in kept else ord(" ") for byte in range(256))


_BLANK = _blank_all_but(b"\r\n")
_BLANK_BUT_QUOTES = _blank_all_but(b"\r\n\0\"'")
_ONLY_MARKED_QUOTES = bytes.maketrans(b"\"'\1\2", b"  \"'")
_BRACKET = re.compile(r"[][(){}]")
_BRACKET_OR_COMMA = re.compile(r"[][(){},]")
_SPACES = re.compile(r"[\s\\]+", re.ASCII)
_NEVER_QUALIFYING = frozenset("return else case using namespace typename const typedef new public struct".split())
_SPACE = " \t\r\n\f\v\\"


def blank(text: str) -> str:
    """Spaces in place of everything but line ends."""
    if "\n" in text or "\r" in text:
        return text.encode(BYTE_EXACT).translate(_BLANK).decode(BYTE_EXACT)
    return " " * len(text)


def blanked(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        parts += [text[done:start], blank(text[max(start, done) : end])]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def code_of(text: str) -> str:
    """The text with comments, and the insides of literals, blanked. Quotes and line ends stay."""
    # All are blanked in one go, with NULs between them: a call for each would take most of the time.
    parts = _NOT_CODE.split(text.replace("\0", " ") + "\n")
    del parts[2::3]  # the delimiters of raw strings
    joined = "\0".join(["", *parts[1::2], ""]).encode(BYTE_EXACT).translate(_BLANK_BUT_QUOTES)
    for quote, mark in ((b'"', b"\1"), (b"'", b"\2")):
        joined = joined.replace(b"\0" + quote, b"\0" + mark).replace(quote + b"\0", mark + b"\0")
    parts[1::2] = joined.translate(_ONLY_MARKED_QUOTES).decode(BYTE_EXACT).split("\0")[1:-1]
    return "".join(parts)[:-1]


def comments_and_literals(text: str) -> Iterator[Span]:
    return (Span(match.start(), match.start() + len(match[0].rstrip("\n"))) for match in _NOT_CODE.finditer(text))


def match_brackets(code: str) -> dict[int, int]:
    """Each bracket's partner, both ways. The kinds pair up apart, so a stray one spoils only its own kind."""
    partners = {}
    parentheses: list[int] = []
    squares: list[int] = []
    braces: list[int] = []
    stacks = {"(": parentheses, ")": parentheses, "[": squares, "]": squares, "{": braces, "}": braces}
    for match in _BRACKET.finditer(code):
        bracket, offset = match[0], match.start()
        if bracket in "([{":
            stacks[bracket].append(offset)
        elif stacks[bracket]:
            opening = stacks[bracket].pop()
            partners[opening], partners[offset] = offset, opening
    return partners


def skip_space(code: str, offset: int) -> int:
    """The first offset, from here on, that holds code."""
    space = _SPACES.match(code, offset)
    return space.end() if space else offset


def skip_space_back(code: str, offset: int) -> int:
    """The offset just after the last code before here."""
    while offset and code[offset - 1] in _SPACE:  # by the window, since blanked comments are long
        start = max(offset - 128, 0)
        offset = start + len(code[start:offset].rstrip(_SPACE))
    return offset


def character_after(code: str, offset: int) -> str:
    offset = skip_space(code, offset)
    return code[offset : offset + 1]


def word_before(code: str, offset: int) -> str:
    """The word that ends at the last code before an offset; empty if that is punctuation."""
    start = end = skip_space_back(code, offset)
    while start and (code[start - 1].isalnum() or code[start - 1] == "_"):
        start -= 1
    return code[start:end]


def trimmed(code: str, start: int, end: int) -> Span:
    start = min(skip_space(code, start), end)
    return Span(start, max(skip_space_back(code, end), start))


def qualifiers_before(code: str, offset: int) -> tuple[tuple[str, ...], int]:
    """The `a::b::` before a name, and its start. The first is empty for a leading `::`, and `>` for a template."""
    qualifiers: list[str] = []
    while code.endswith("::", 0, end := skip_space_back(code, offset)):
        word = word_before(code, end - 2)
        if not word or word in _NEVER_QUALIFYING:
            return (">" if code.endswith(">", 0, end - 2) else "", *qualifiers), end - 2
        qualifiers.insert(0, word)
        offset = skip_space_back(code, end - 2) - len(word)
    return tuple(qualifiers), offset


def split_arguments(code: str, start: int, end: int) -> tuple[list[Span], int]:
    """The comma-separated parts from `start` on, and where they stop: at `end` or a bracket that closes them."""
    depth = 0
    commas = []
    for match in _BRACKET_OR_COMMA.finditer(code, start, end):
        if match[0] != ",":
            depth += 1 if match[0] in "([{" else -1
        elif depth == 0:
            commas.append(match.start())
        if depth < 0:
            end = match.start()
            break
    if commas and code.find("<", start, commas[-1]) >= 0:  # some may part template arguments
        commas = [token.start for token in Tokenizer(code, end).tokens(Span(start, end)) if token.text == ","]
    parts = [trimmed(code, before + 1, after) for before, after in pairwise([start - 1, *commas, end])]
    return (parts if commas or parts[0].start < parts[0].end else []), end
