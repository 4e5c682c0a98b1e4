"""The scalar functions that CUDA declares for the device, the arguments to try, and a program that calls them."""

import math
import random
import re
import struct
import subprocess
from array import array
from typing import NamedTuple

SAMPLES = 2500
ARGUMENTS, RESULTS = 4, 2  # the 64-bit words of one sample

_TYPE = r"(?:unsigned )?(?:long long|long|int)(?: int)?|unsigned|float|double"
_HEADERS = r"crt/math_functions\.h|crt/device(_double)?_functions\.h|sm_(20|32)_intrinsics\.h"
_NOT_ARITHMETIC = r"__(nv|sync|prof|pm|trap|brk|ld|st|cvta|ballot|all|any|active)|.*(isnan|isinf|finite|signbit)[fl]?$"


class Function(NamedTuple):
    name: str
    result: str
    parameters: tuple[str, ...]

    @property
    def inputs(self) -> list[str]:
        return [each for each in self.parameters if "*" not in each]

    @property
    def outputs(self) -> list[str]:
        returned = [] if self.result == "void" else [self.result]
        return returned + [each.rstrip(" *") for each in self.parameters if "*" in each]


def declared() -> list[Function]:
    command = ["nvcc", "-E", "-x", "cu", "/dev/null"]
    pieces = re.split(r'(?m)^# \d+ "([^"]*)".*\n', subprocess.check_output(command, text=True))
    text = " ".join(
        code for path, code in zip(pieces[1::2], pieces[2::2], strict=True) if re.search(_HEADERS + "$", path)
    )
    found = {}
    for result, name, listed in re.findall(rf"\b({_TYPE}|void) (\w+) ?\(([^()]+)\)", " ".join(text.split())):
        types = [re.fullmatch(rf" ?(?:const )?((?:{_TYPE})\b(?: ?\*)?) ?\w* ?", each) for each in listed.split(",")]
        function = Function(name, result, tuple(each[1] for each in types if each))
        if all(types) and function.inputs and function.outputs and not re.match(_NOT_ARITHMETIC, name):
            found.setdefault(name, function)
    return sorted(each for each in found.values() if "const" not in each.result and not each.name.startswith("__RCP"))


def arguments(function: Function) -> array:
    """Every pair of special values, then any bit pattern, then the sizes that programs mostly pass."""
    chance = random.Random(function.name)
    is_order = not set(function.inputs).isdisjoint({"float", "double"})
    words = array("Q")
    for sample in range(SAMPLES):
        for position, kind in enumerate(function.inputs):
            draw = _real if kind in ("float", "double") else _order if is_order else _integer
            words.append(
                draw(kind, sample // 32 if position % 2 else sample + position * (sample // 32), sample, chance)
            )
        words.extend([0] * (ARGUMENTS - len(function.inputs)))
    return words


_REALS = [0, 0.5, 1, 1.5, 2, 2.5, 3, 1e-42, 1e-30, 170.5, 2.0**31, 2.0**63, 1e20, 3e38, math.inf, math.nan]
_INTEGERS = [0, 1, 2, 7, 31, 32, 33, 64, 255, 0x3210, 0x8000, 0x7FFFFF, 0x800000, 2**31 - 1, 2**31, 2**63 - 1]


def _real(kind: str, special: int, sample: int, chance: random.Random) -> int:
    if sample < 1024 and (sample < 32 or chance.random() < 0.8):
        value = _REALS[special // 2 % 16] * (-1.0 if special % 2 else 1.0)
    elif sample % 3 == 0:
        return chance.getrandbits(32 if kind == "float" else 64)
    else:
        value = chance.uniform(-1, 1) * 10 ** chance.uniform(-1, 2.5)
    return int.from_bytes(struct.pack("<f" if kind == "float" else "<d", value), "little")


def _order(kind: str, special: int, sample: int, chance: random.Random) -> int:
    """The order of a Bessel function, or a power of two."""
    return chance.choice([chance.randrange(-2, 12), chance.randrange(70), chance.randrange(-1200, 1200)]) % 2**64


def _integer(kind: str, special: int, sample: int, chance: random.Random) -> int:
    if sample < 1024:
        return (_INTEGERS[special // 2 % 16] ^ -(special % 2)) % 2**64
    return chance.getrandbits(64) >> chance.choice([0, 0, chance.randrange(64)])


def program(functions: list[Function]) -> str:
    """CUDA source whose `evaluate(which, in, out)` computes one sample."""
    lines = [
        "typedef unsigned long long Word;",
        "template <class T> __device__ T get(Word word) { T x; memcpy(&x, &word, sizeof x); return x; }",
        "template <class T> __device__ void put(Word *out, T value) { memcpy(out, &value, sizeof value); }",
        "__device__ void evaluate(int which, const Word *in, Word *out) {",
        "  switch (which) {",
    ]
    for which, function in enumerate(functions):
        results = iter(range(function.result != "void", RESULTS))
        inputs = iter(range(ARGUMENTS))
        passed = [
            f"({kind})(out + {next(results)})" if "*" in kind else f"get<{kind}>(in[{next(inputs)}])"
            for kind in function.parameters
        ]
        call = f"{function.name}({', '.join(passed)})"
        statement = call if function.result == "void" else f"put<{function.result}>(out, {call})"
        lines.append(f"  case {which}: {statement}; break;")
    return "\n".join([*lines, "  }", "}", ""])
