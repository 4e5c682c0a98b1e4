"""clang's warnings of undefined behaviour that nvcc lets pass, and that clang's optimiser acts on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.paths import spelled

_UNSET = "give the variable a value first"
_SHIFT = "NVIDIA gives 0 and AMD anything: shift a wider type"
_DANGLING = "the memory is gone when it is read"
_ADVICE = {
    "return-type": "clang may drop the code that leads there: return a value",
    "uninitialized": _UNSET,
    "sometimes-uninitialized": _UNSET,
    "shift-count-overflow": _SHIFT,
    "shift-count-negative": "shift the other way",
    "array-bounds": "clang may drop the access, or overwrite another variable: make the array longer",
    "unsequenced": "clang may choose another order: split the statement",
    "division-by-zero": "clang may drop the code that leads there",
    "null-dereference": "clang drops the access: call __builtin_trap() to stop",
    "literal-conversion": "AMD may give any value: use one that the type holds",
    "integer-overflow": "compute in a wider type",
    "return-stack-address": _DANGLING,
    "dangling": _DANGLING,
    "dangling-gsl": _DANGLING,
    "tautological-undefined-compare": "clang drops the test: pass a pointer in place of the reference",
}
FLAGS = ("-Wno-everything", *(f"-W{option}" for option in _ADVICE))

_WARNING = r"(?m)^([^\s:][^:\n]*):(\d+):\d+: warning: (.*) \[-W([\w-]+)\]$"


class Hazard(NamedTuple):
    path: str
    line: int
    option: str  # clang's name for the warning
    message: str
    advice: str


def hazards_in(output: str) -> Iterator[Hazard]:
    for path, line, message, option in re.findall(_WARNING, output):
        only_rounds = option == "literal-conversion" and "undefined" not in message
        if option in _ADVICE and not only_rounds:
            yield Hazard(spelled(path), int(line), option, message, _ADVICE[option])
