"""flang 22 takes neither `private` nor `firstprivate` on `target` itself, so they go on a `teams` of their own."""

import re
from collections.abc import Callable

from porter.ir.pragmas import Line
from porter.offload.directives.text import split
from porter.offload.lowering.dialect import omp
from porter.offload.lowering.maps import listed

_OF_TARGET = ("map(", "if(", "has_device_addr(", "nowait", "depend(")

Lines = tuple[list[Line], list[Line]]


def combined_loop(name: str, clauses: list[str]) -> Lines:
    if name.startswith("target") and _names_in(clauses, "firstprivate"):
        return _apart(name, clauses), [omp("end target")]
    return [omp(name, *clauses)], []


def target_region(name: str, clauses: list[str], is_copied_anyway: Callable[[str], bool]) -> Lines:
    if name == "target":
        copies = {
            kind: [each for each in _names_in(clauses, kind) if not is_copied_anyway(each)]
            for kind in ("private", "firstprivate")
        }
        clauses = [each for each in clauses if each.partition("(")[0] not in copies]
        if not any(copies.values()):
            return [omp(name, *clauses)], [omp("end target")]
        clauses += ["num_teams(1)", *(each for kind, names in copies.items() for each in listed(kind, names))]
    elif not _names_in(clauses, "firstprivate"):
        return [omp(name, *clauses)], [omp("end", name)]
    return _apart("target teams", clauses), [omp("end teams"), omp("end target")]


def _apart(name: str, clauses: list[str]) -> list[Line]:
    """Only the combined directive maps its results without being told."""
    outer = [each for each in clauses if each.startswith(_OF_TARGET)]
    mapped = {each.lower() for each in _names_in(outer, "map")}
    results = [each for kind in ("reduction", "lastprivate") for each in _names_in(clauses, kind)]
    maps = listed("map", (each for each in results if each.lower() not in mapped), "tofrom")
    inner = [each for each in clauses if each not in outer]
    return [omp("target", *maps, *outer), omp(name.removeprefix("target "), *inner)]


def _names_in(clauses: list[str], kind: str) -> list[str]:
    lists = (re.sub(r"^[^():]*:", "", each[len(kind) + 1 : -1]) for each in clauses if each.startswith(kind + "("))
    return [name for text in lists for name in split(text, ",")]
