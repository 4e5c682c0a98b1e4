"""Evaluates `#if` conditions when only some macros are known. None stands for "depends on the rest"."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator

from porter.frontends.c.preprocessor import Branch, Conditional

UNDEFINED = -(1 << 70)  # what a lookup gives for a macro that is known not to be defined
Lookup = Callable[[str], int | None]

_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|[^\s\\]", re.ASCII)
_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {symbol: rank for rank, level in enumerate(_LEVELS, 1) for symbol in level.split()}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "<<": lambda value, bits: value << (bits & 63),
    ">>": lambda value, bits: value >> (bits & 63),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}


def condition_of(branch: Branch, code: str) -> str:
    """A branch's own test, as an `#if` would spell it."""
    keyword, argument = branch.directive.keyword, code[slice(*branch.directive.argument)]
    if keyword == "else":
        return "1"
    if keyword.endswith("def"):
        return f"{'!' if keyword.endswith('ndef') else ''}defined({argument})"
    return argument


def tests_that_select(offset: int, conditionals: Iterable[Conditional], code: str) -> list[str]:
    """What must hold, of these conditionals, for a build to see an offset."""
    tests = []
    for conditional in (each for each in conditionals if each.span.holds(offset)):
        for branch in conditional.branches:
            test = " ".join(condition_of(branch, code).replace("\\", " ").split())
            if branch.body.holds(offset):
                if test != "1":
                    tests.append(test)
                break
            if test != "0":
                tests.append(f"!({test})")
    return tests


def evaluate(condition: str, lookup: Lookup) -> bool | None:
    value = value_of(condition, lookup)
    return None if value is None else bool(value)


def value_of(expression: str, lookup: Lookup) -> int | None:
    tokens = _TOKEN.findall(expression)[::-1]
    try:
        value = _expression(tokens, lookup, 1)
    except (IndexError, ValueError, ZeroDivisionError, RecursionError):
        return None
    return None if tokens else value


def outcomes(conditional: Conditional, code: str, lookup: Lookup) -> Iterator[bool | None]:
    """For each branch in turn, whether it is the one that is taken."""
    earlier_taken: bool | None = False
    for branch in conditional.branches:
        holds = evaluate(condition_of(branch, code), lookup)
        if earlier_taken or holds is False:
            yield False
        else:
            yield holds if earlier_taken is False else None
            earlier_taken = holds


def _expression(tokens: list[str], lookup: Lookup, lowest: int) -> int | None:
    left = _operand(tokens, lookup)
    while tokens and _PRECEDENCE.get(tokens[-1], 0) >= lowest:
        symbol = tokens.pop()
        right = _expression(tokens, lookup, _PRECEDENCE[symbol] + 1)
        if symbol == "&&" and 0 in (left, right):
            left = 0
        elif symbol == "||" and (left or right):
            left = 1
        elif left is None or right is None:
            left = None
        else:
            left = int(OPERATIONS[symbol](left, right) if symbol in OPERATIONS else symbol == "&&")
    return left


def _operand(tokens: list[str], lookup: Lookup) -> int | None:
    token = tokens.pop()
    if token == "(":
        value = _expression(tokens, lookup, 1)
        if tokens.pop() != ")":
            raise ValueError(token)
        return value
    if token in ("!", "-", "+", "~"):
        value = _operand(tokens, lookup)
        return None if value is None else {"!": int(not value), "-": -value, "+": value, "~": ~value}[token]
    if token[0].isdigit():
        digits = token.rstrip("uUlL")
        return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    if not token.isidentifier():
        raise ValueError(token)
    arguments = _parenthesised(tokens)
    if token == "defined":
        value = lookup(arguments[1] if arguments else tokens.pop())
        return None if value is None else int(value != UNDEFINED)
    value = None if arguments else lookup(token)
    return 0 if value == UNDEFINED else value


def _parenthesised(tokens: list[str]) -> list[str]:
    taken: list[str] = []
    depth = 0
    while depth or (not taken and tokens and tokens[-1] == "("):
        taken.append(tokens.pop())
        depth += {"(": 1, ")": -1}.get(taken[-1], 0)
    return taken
