"""The tokens of a Python file, with their offsets. Python 2 is read too."""

import io
import tokenize
from itertools import accumulate
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.ir.source import Source, Span

_LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


class Token(NamedTuple):
    kind: int  # one of `tokenize`'s
    span: Span
    text: str


def tokens_of(source: Source) -> list[Token]:
    """Without comments and blank lines. Raises `UnreadableError`. Use it through `source.derived`."""
    lines = io.StringIO(source.text[source.start :], newline="").readlines()
    starts = list(accumulate(map(len, lines), initial=source.start))
    tokens = []
    try:
        for each in tokenize.generate_tokens(iter([*lines, ""]).__next__):
            if each.type not in _LAYOUT:
                start, end = (starts[line - 1] + column for line, column in (each.start, each.end))
                tokens.append(Token(each.type, Span(start, end), each.string))
    except (tokenize.TokenError, SyntaxError) as error:
        raise UnreadableError(f"it is not valid Python ({error.args[0]})") from error
    return tokens


def first_statement(source: Source) -> int:
    """Where code may be put first: after the docstring and the imports from `__future__`."""
    statement: list[Token] = []
    for token in source.derived(tokens_of):
        if token.kind != tokenize.NEWLINE:
            statement.append(token)
            continue
        is_docstring = all(each.kind == tokenize.STRING for each in statement)
        if not is_docstring and [each.text for each in statement[:2]] != ["from", "__future__"]:
            return statement[0].span.start
        statement = []
    return len(source.text)
