"""Runs the functions as a port would on gfx90a, and says where they differ from NVIDIA's."""

import contextlib
import ctypes
import math
import re
import struct
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path

from tests.cuda.device_math.functions import ARGUMENTS, RESULTS, SAMPLES, Function, arguments, program
from tests.cuda.rocm_model import device_library
from tests.toolchains import hip_compiler

_KERNEL = 'extern "C" __global__ void one(int which, const Word *in, Word *out) { evaluate(which, in, out); }\n'
_LAST_PLACES = 16  # the sum of the two libraries' stated errors is within this for most functions
# These are accurate only to an absolute error, which CUDA's programming guide states.
_ABSOLUTE = {"[jy][01n]": 1e-11, "[jy][01n]f": 1e-5, "lgamma": 1e-14, "lgammaf": 1e-5, "__log(2|10)?f": 1e-6}
_APPROXIMATE = r"__(sin|cos|tan|sincos|exp|exp10|pow|tanh)f"  # their error grows with the argument
_EXACT = r".*_r[nzdu]|ceilf?|floorf?|truncf?|roundf?|rintf?|nearbyintf?|sqrtf?|fmaf?|fmodf?|nextafterf?"


def on_amd(functions: list[Function], is_ported: bool) -> Iterator[tuple[Function, array | None]]:
    """Each function's results, or None if it does not compile."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        source = Path("math.cu")
        header = "cuda_runtime.h" if is_ported else "hip/hip_runtime.h"
        source.write_text(f"#include <{header}>\n{program(functions)}{_KERNEL}")
        if is_ported:
            subprocess.run([sys.executable, "-m", "porter", "apply"], capture_output=True)
        lacking = _drop_what_does_not_compile(source)
        library = ctypes.CDLL(str(device_library(source, folder)))
        for which, function in enumerate(functions):
            given, results = arguments(function), array("Q", bytes(8 * RESULTS * SAMPLES))
            for sample in range(SAMPLES):
                addresses = (
                    given.buffer_info()[0] + 8 * ARGUMENTS * sample,
                    results.buffer_info()[0] + 8 * RESULTS * sample,
                )
                library.one(which, *map(ctypes.c_void_p, addresses))
            yield function, None if which in lacking else results


def _drop_what_does_not_compile(source: Path) -> set[int]:
    command = [*hip_compiler(), "--cuda-device-only", "-fsyntax-only", "-ferror-limit=0", source]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    lines = source.read_text().splitlines()
    wrong = {lines[int(number) - 1] for number in re.findall(rf"(?m)^{source}:(\d+):\d+: error", errors)}
    source.write_text("\n".join(line for line in lines if line not in wrong))
    return {int(re.findall(r"case (\d+)", line)[0]) for line in wrong}


def differences(function: Function, nvidia: array, amd: array) -> Iterator[str]:
    given = arguments(function)
    for sample in range(SAMPLES):
        inputs = [_value(kind, given[ARGUMENTS * sample + at]) for at, kind in enumerate(function.inputs)]
        for at, kind in enumerate(function.outputs):
            wanted, got = (_value(kind, each[RESULTS * sample + at]) for each in (nvidia, amd))
            if not _agree(function.name, kind, inputs, wanted, got):
                yield f"{function.name}({', '.join(map(repr, inputs))}) is {wanted!r} on NVIDIA and {got!r} on AMD"


def _value(kind: str, word: int) -> float:
    code = {"float": "f", "double": "d"}.get(kind) or ("q" if "long" in kind else "i")
    return struct.unpack_from(code.upper() if "unsigned" in kind else code, word.to_bytes(8, "little"))[0]


def _agree(name: str, kind: str, inputs: list[float], wanted: float, got: float) -> bool:
    if wanted == got or (math.isnan(wanted) and math.isnan(got)):
        return True
    if kind not in ("float", "double") or re.fullmatch(_EXACT, name):
        return False
    if re.fullmatch(_APPROXIMATE, name):
        is_in_range = all(abs(each) < 20 for each in inputs)
        return math.isclose(wanted, got, rel_tol=1e-3, abs_tol=1e-5) or (
            not is_in_range and math.isfinite(wanted + got)
        )
    last_place, smallest = (2.0**-23, 2.0**-149) if kind == "float" else (2.0**-52, 2.0**-1074)
    absolute = next((error for names, error in _ABSOLUTE.items() if re.fullmatch(names, name)), _LAST_PLACES * smallest)
    steps = abs(inputs[0]) if re.fullmatch("[jy]nf?", name) else 1  # of a recurrence
    return math.isclose(wanted, got, rel_tol=_LAST_PLACES * last_place * max(steps, 1), abs_tol=absolute)
