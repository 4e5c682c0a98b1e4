"""Expands chosen macros in a short piece of text, as the preprocessor would."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.frontends.c import lexer

_DEEPEST = 16
_LONGEST = 1 << 16
_LONGEST_STEP = 1 << 20
_WORD = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)
_PARAMETER_USE = re.compile(r'"(?:[^"\\]|\\.)*"|\s*##\s*|(#\s*)?\b([A-Za-z_]\w*)', re.ASCII)


class Definition(NamedTuple):
    parameters: tuple[str, ...] | None
    body: str


def one_line(text: str) -> str:
    """Without comments and line continuations. Literals stay."""
    for start, end in reversed(list(lexer.comments_and_literals(text))):
        if text[start] == "/":
            text = f"{text[:start]} {text[end:]}"
    return re.sub(r"\s+", " ", re.sub(r"\\[ \t]*\r?\n", "", text), flags=re.ASCII).strip()


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def check_length(expanded: int) -> None:
    if expanded > _LONGEST_STEP:
        raise UnreadableError("a macro in it expands to more than porter's limit of 1 MiB")


def expand(text: str, definitions: Mapping[str, Definition], active: tuple[str, ...] = ()) -> str:
    check_length(len(text))
    code = lexer.code_of(text)
    expanded, done = "", 0
    for word in _WORD.finditer(code):
        definition = definitions.get(word[0])
        if not definition or word.start() < done or word[0] in active or len(active) > _DEEPEST:
            continue
        body, end = definition.body, word.end()
        if definition.parameters is not None:
            opening = lexer.skip_space(code, end)
            spans, closing = lexer.split_arguments(code, opening + 1, len(code))
            if not code.startswith("(", opening) or closing == len(code):
                continue
            body, end = _substituted(definition, [text[slice(*span)] for span in spans]), closing + 1
        expanded += text[done : word.start()] + expand(body, definitions, (*active, word[0]))
        done = end
        if len(expanded) > _LONGEST:
            break
    return expanded + text[done:]


def _substituted(definition: Definition, arguments: list[str]) -> str:
    named = [name for name in definition.parameters or () if name != "..."]
    values = dict(zip(named, [*arguments, *[""] * len(named)], strict=False))
    values["__VA_ARGS__"] = ", ".join(arguments[len(named) :])

    def replacement(match: re.Match[str]) -> str:
        if match[2] in values:
            return quoted(values[match[2]]) if match[1] else values[match[2]]
        return "" if match[0].strip() == "##" else match[0]

    return _PARAMETER_USE.sub(replacement, definition.body)
