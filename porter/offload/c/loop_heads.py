"""Loop heads that OpenMP reads otherwise than the semantic layer, or than OpenACC compilers do."""

import re

from porter.analysis.usage import usage_of
from porter.frontends.c.clang.unparsed import RANGE_FOR
from porter.ir.expression_types import type_of
from porter.ir.findings import Edit
from porter.ir.program import Call, Expression, Literal, Loop, Operation, Repeat, Statement
from porter.offload.reading.c import CReader

_WALKING = re.compile(
    r"for\s*\([\w\s:<>]*(?:\*|\bauto\b)\s*(\w+)\s*=[^;,]*;\s*\1\s*(?:<=?|!=)[^;&|]*;\s*(?:\+\+\s*\1|\1\s*\+\+)\s*\)"
)
_REAL_LITERAL = re.compile(r"(?:\d*\.\d*|\d+(?=[eE]))(?:[eE][-+]?\d+)?[fFlL]?")
_REAL_FUNCTIONS = frozenset(
    name + suffix
    for name in "sqrt cbrt pow exp log log2 log10 ceil floor round fabs fmin fmax".split()
    for suffix in ("", "f")
)


def is_canonical(statement: Statement, dialect: CReader) -> bool:
    """A range-based loop, or one that walks a pointer or an iterator of its own."""
    if RANGE_FOR.match(dialect.unit.code, *statement.span):
        return True
    head = _WALKING.match(dialect.unit.code, *statement.span)
    if not head or not isinstance(statement, Repeat):
        return False
    body = usage_of(statement.body, dialect.semantics)
    control = usage_of(statement.header, dialect.semantics).by_key
    is_steady = not any(body.by_key[key].written for key in control if key in body.by_key)
    return is_steady and all(jump.kind == "continue" for jump in body.exits)


def plain_head(loop: Loop, dialect: CReader) -> list[Edit]:
    return _bare_test(loop, dialect) or _integer_limit(loop, dialect)


def _bare_test(loop: Loop, dialect: CReader) -> list[Edit]:
    """GCC refuses a test in parentheses."""
    code = dialect.unit.code
    test = re.compile(r"for\s*\([^;]*;\s*(\()[^;]*(\))\s*;").match(code, *loop.span)
    is_enclosed = test and dialect.unit.brackets.get(test.start(1)) == test.start(2)
    return [Edit(*test.span(group), "") for group in (1, 2)] if test and is_enclosed else []


def _integer_limit(loop: Loop, dialect: CReader) -> list[Edit]:
    """GCC refuses a limit such as `1e6` or `0.5 * n`, and clang truncates it."""
    start, end = loop.limit.span
    test = re.compile(rf"[^;]*;\s*{loop.index.name}\s*(<=?|>=?)([^;]+);").match(dialect.unit.code, *loop.span)
    if not test or not _is_real(loop.limit) or not test.start(2) <= start < end <= test.end(2):
        return []
    rounding = "ceil" if test[1] in ("<", ">=") else "floor"
    first = test.end(2) - len(test[2].lstrip())
    return [Edit.insert(first, f"(long)__builtin_{rounding}("), Edit.insert(test.end(2), ")")]


def _is_real(expression: Expression) -> bool:
    match expression:
        case Literal(_, text, None):
            return bool(_REAL_LITERAL.fullmatch(text))
        case Call(_, name, _, symbol):
            return symbol.type.base == "real" if symbol else name in _REAL_FUNCTIONS
        case Operation(_, "+" | "-" | "*" | "/", (left, right)):
            return _is_real(left) or _is_real(right)
    return type_of(expression).base == "real"
