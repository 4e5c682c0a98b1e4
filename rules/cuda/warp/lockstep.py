"""Lanes that pass values through volatile memory with no barrier, as reductions did before Volta."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.scopes import Scope, scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Site, Span
from porter.vendors.project import Project

from ._awareness import assumes_warps
from ._control_flow import loop_at

TRIGGERS = {"volatile"}

LOCKSTEP = Rule(
    "WARP133",
    "warp-synchronous",
    Severity.AUTOMATIC,
    why="The code relies on the lanes of a warp doing each statement together. A wavefront's do, but only if the "
    "compiler is told not to part them. porter marks each read of another lane's value; NVIDIA builds do not change.",
    before="__device__ void finish(volatile int *sums, int t) {\n  sums[t] += sums[t + 2];\n"
    "  sums[t] += sums[t + 1];\n}",
    after="sums[t] += porter_in_step(sums[t + 1]);",
    changes_meaning=True,
)

_VOLATILE_ARRAY = r"volatile\b(?<!\wvolatile)[\w\s]*?(?:\*\s*(?:__restrict__\s+|const\s+)?(\w+)\s*[=,;)]|\s(\w+)\s*\[)"
_BARRIER = r"\w*(?:sync|SYNC|[bB]arrier|threadfence)\w*\s*\("
_STORED = r"\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"


class _Access(NamedTuple):
    span: Span
    subscripts: tuple[str, ...]
    is_store: bool


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if unit.words.isdisjoint({"__device__", "__global__"}):
        return
    names = _volatile_within(unit, Span(0, len(unit.text)))
    accesses: dict[tuple[Span, str], list[_Access]] = {}
    for site in unit.uses(names):
        function = device_function_at(unit, site.start)
        if (
            function
            and _is_volatile_in(unit, function, site.name)
            and (access := _access_at(unit, site.start, site.end))
        ):
            accesses.setdefault((function.body, site.name), []).append(access)
    for (_, name), in_function in accesses.items():
        reads = [read for run in _runs_without_barrier(unit, in_function) for read in _reads_of_other_lanes(unit, run)]
        if reads and assumes_warps(unit, project):
            edits = [
                edit
                for start, end in reads
                for edit in (
                    Edit.insert(start, "porter_in_step(", Rank.OPENS_INNERMOST),
                    Edit.insert(end, ")", Rank.CLOSES_INNERMOST),
                )
            ]
            message = f"lanes pass values through {name} with no barrier, so they are kept in step"
            yield LOCKSTEP.at(unit, reads[0].start, message, edits, needs=["warp/lockstep"], subject="volatile")


def _is_volatile_in(unit: CUnit, function: Scope, name: str) -> bool:
    """Whether the function declares the name volatile, or takes it from a declaration outside all functions."""
    whole = Span(function.head.start, function.body.end)
    return name in unit.derived(_volatile_within, whole) or name in unit.derived(_volatile_globals)


def _volatile_within(unit: CUnit, span: Span) -> set[str]:
    return {pointer or array for pointer, array in re.findall(_VOLATILE_ARRAY, unit.seen_code[slice(*span)])}


def _volatile_globals(unit: CUnit) -> set[str]:
    arrays = (match for match in re.finditer(_VOLATILE_ARRAY, unit.seen_code) if match[2])
    return {match[2] for match in arrays if not scopes_of(unit).function_at(match.start())}


def _access_at(unit: CUnit, start: int, name_end: int) -> _Access | None:
    code, end, subscripts = unit.code, name_end, []
    while code.startswith("[", opening := lexer.skip_space(code, end)) and opening in unit.brackets:
        end = unit.brackets[opening] + 1
        subscripts.append("".join(code[opening:end].split()))
    is_declaration = lexer.word_before(code, start) not in ("", "return", "else", "do")
    takes_address = re.search(r"(?:[(,=?:{]|\*\s*\)|\breturn)\s*&\s*\Z", code[max(start - 20, 0) : start])
    if end == name_end or is_declaration or takes_address or lexer.character_after(code, end) == ".":
        return None
    return _Access(Span(start, end), tuple(subscripts), bool(re.compile(_STORED).match(code, end)))


def _runs_without_barrier(unit: CUnit, accesses: list[_Access]) -> list[list[_Access]]:
    runs: list[list[_Access]] = []
    for access in accesses:
        if not runs or re.compile(_BARRIER).search(unit.seen_code, runs[-1][-1].span.end, access.span.start):
            runs.append([])
        runs[-1].append(access)
    return runs


def _reads_of_other_lanes(unit: CUnit, run: list[_Access]) -> list[Span]:
    stores = [access for access in run if access.is_store]
    own = {store.subscripts for store in stores}
    ranks = set(map(len, own))  # fewer subscripts name a row, and read nothing
    reads = [each.span for each in run if len(each.subscripts) in ranks and each.subscripts not in own]
    if not stores or not reads:
        return []
    follows_a_store = ";" in unit.code[stores[0].span.end : reads[-1].start]
    if not follows_a_store and not _repeats_without_barrier(unit, stores[0].span.start):
        return []
    before = ((read, unit.code[max(read.start - 20, 0) : read.start]) for read in reads)
    return [read for read, text in before if not re.search(r"(?:porter_in_step|while)\s*\([\s!(]*\Z", text)]


def _repeats_without_barrier(unit: CUnit, offset: int) -> bool:
    function = device_function_at(unit, offset)
    around = [body for body in unit.derived(_loop_bodies, function.body) if body.holds(offset)] if function else []
    return bool(around) and not re.compile(_BARRIER).search(unit.seen_code, *around[-1])


def _loop_bodies(unit: CUnit, function: Span) -> list[Span]:
    keywords = re.compile(r"\b(?:for|while)\b").finditer(unit.seen_code, *function)
    loops = (loop_at(unit, Site(*keyword.span(), keyword[0])) for keyword in keywords)
    return [loop.body for loop in loops if loop]
