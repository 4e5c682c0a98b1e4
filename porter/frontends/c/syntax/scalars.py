"""C's arithmetic types, on the 64-bit Linux that GPU machines run."""

import re
from collections.abc import Iterable

# In the order in which one converts to another in arithmetic.
SIZES = {
    **dict.fromkeys(("bool", "char", "signed char", "unsigned char"), 1),
    **dict.fromkeys(("short", "unsigned short"), 2),
    **dict.fromkeys(("int", "unsigned int"), 4),
    **dict.fromkeys(("long", "unsigned long", "long long", "unsigned long long"), 8),
    "float": 4,
    "double": 8,
    "long double": 16,
}
REALS = frozenset({"float", "double", "long double"})
INTEGERS = frozenset(SIZES) - REALS
STANDARD_ALIASES = {
    **dict.fromkeys(("size_t", "uintptr_t", "uint64_t", "ulong"), "unsigned long"),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "int64_t"), "long"),
    "int32_t": "int",
    "uint32_t": "unsigned int",
    "uint": "unsigned int",
    "_Bool": "bool",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "ushort": "unsigned short",
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
}
MATH_FUNCTIONS = frozenset(
    "sqrt rsqrt cbrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh "
    "erf erfc fabs fmod fmin fmax fma floor ceil round trunc rint copysign abs min max".split()
)

_RANKS = {name: rank for rank, name in enumerate(SIZES)}
_INTEGER = re.compile(r"(0[xX][\da-fA-F]+|0[bB][01]+|\d+)([uUlL]*)")


def spelled_once(built_in: str) -> str:
    """`unsigned long` for `long unsigned int`."""
    words = built_in.split()
    sign = ["unsigned"] if "unsigned" in words else ["signed"] if {"signed", "char"} <= set(words) else []
    size = [word for word in words if word not in ("signed", "unsigned", "int")]
    return " ".join(sign + (size or ["int"]))


def common_type(names: Iterable[str]) -> str:
    """What arithmetic on these gives."""
    return max(["int", *names], key=_RANKS.__getitem__)


def integer_value(literal: str) -> int | None:
    if literal in ("true", "false"):
        return int(literal == "true")
    integer = _INTEGER.fullmatch(literal.replace("'", ""))
    if not integer or (integer[1][0] == "0" and integer[1].isdigit() and max(integer[1]) > "7"):
        return None
    return int(integer[1], 8 if integer[1].isdigit() and integer[1][0] == "0" else 0)


def type_of_literal(literal: str) -> tuple[str, int]:
    """Its name, and 1 for a pointer."""
    if literal in ("true", "false", "nullptr"):
        return ("void", 1) if literal == "nullptr" else ("bool", 0)
    if literal.endswith(("'", '"')):
        return "char", int(literal.endswith('"'))
    if integer := _INTEGER.fullmatch(literal.replace("'", "")):
        suffix = integer[2].lower()
        is_decimal = integer[1].isdigit() and integer[1][0] != "0"
        value = integer_value(literal) or 0
        if "l" not in suffix and value >> 31:  # it takes the first type that holds it
            is_unsigned = "u" in suffix or not is_decimal
            suffix = "u" if is_unsigned and not value >> 32 else f"{suffix}l"
        return spelled_once(" ".join({"u": "unsigned", "l": "long"}[letter] for letter in suffix)), 0
    return {"f": "float", "l": "long double"}.get(literal[-1].lower(), "double"), 0
