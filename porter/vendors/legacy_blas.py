"""The routines of cuBLAS's legacy API, which C and Fortran both call."""

from functools import cache
from typing import NamedTuple

from porter.tables import table_beside


class Routine(NamedTuple):
    result: str
    parameters: list[str]  # the type that each argument must become; empty for one that stays


@cache
def legacy_routines() -> dict[str, Routine]:
    rows = table_beside(__file__, "legacy_blas.tsv")
    return {name: Routine(result, parameters.split(",")) for name, result, parameters in rows}
