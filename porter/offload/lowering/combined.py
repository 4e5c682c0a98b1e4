"""Takes a combined `target teams` directive apart, so that a clause applies to the teams alone."""

import re

from porter.ir.pragmas import Line
from porter.offload.directives.text import split
from porter.offload.lowering.dialect import omp
from porter.offload.lowering.maps import listed

_OF_TARGET = ("map(", "if(", "has_device_addr(", "is_device_ptr(", "nowait", "depend(")


def apart(name: str, clauses: list[str]) -> list[Line]:
    """Only the combined directive maps its results without being told."""
    outer = [each for each in clauses if each.startswith(_OF_TARGET)]
    mapped = {each.lower() for each in names_in(outer, "map")}
    results = [each for kind in ("reduction", "lastprivate") for each in names_in(clauses, kind)]
    maps = listed("map", (each for each in results if each.lower() not in mapped), "tofrom")
    inner = [each for each in clauses if each not in outer]
    return [omp("target", *maps, *outer), omp(name.removeprefix("target "), *inner)]


def names_in(clauses: list[str], kind: str) -> list[str]:
    lists = (re.sub(r"^[^():]*:", "", each[len(kind) + 1 : -1]) for each in clauses if each.startswith(kind + "("))
    return [name for text in lists for name in split(text, ",")]
