"""Reads the three tables. Their patterns use only what both Python's and CMake's expressions have.

In a table, `?` stands for "AMD has nothing like it", and `=` for "the same".
"""

from functools import cache
from typing import NamedTuple

from porter.tables import table_beside

NO_TWIN = "?"
SAME = "="
ANY_VALUE = "*"


class NvccFlag(NamedTuple):
    names: str  # a pattern, without the one or two dashes
    value: str = ""  # a pattern, or ANY_VALUE; empty if it takes none
    amd: str = ""  # `{}` is the value; `{options}` and `{linker options}` are the value split at its commas
    advice: str = ""


class OpenAccFlag(NamedTuple):
    flag: str  # a pattern
    amd: str = ""  # `{offload}` is what turns on OpenMP offload
    cray: str = ""  # SAME: as in `amd`
    nvidia: str = ""  # for the compiler that it was written for, once the directives are OpenMP; SAME: unchanged
    advice: str = ""


class Library(NamedTuple):
    names: str  # a pattern
    amd: str = ""
    on_nvidia: str = ""  # what HIP's NVIDIA platform needs beside NVIDIA's own
    advice: str = ""


@cache
def nvcc_flags() -> list[NvccFlag]:
    return [NvccFlag(*row) for row in table_beside(__file__, "nvcc.tsv")]


@cache
def openacc_flags() -> list[OpenAccFlag]:
    return [OpenAccFlag(*row) for row in table_beside(__file__, "openacc.tsv")]


@cache
def libraries() -> list[Library]:
    return [Library(*row) for row in table_beside(__file__, "libraries.tsv")]
