"""Threads that are to meet while they are in different branches, which a wavefront runs one after the other."""

import re
from collections.abc import Iterator
from enum import IntEnum

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site, Span, words_in
from porter.vendors.project import Project

from ._control_flow import branches_at
from ._names import MASKED, ported

_EXCHANGES = MASKED | set(map(ported, MASKED))
TRIGGERS = {"__syncthreads", *_EXCHANGES}

SPLIT_EXCHANGE = Rule(
    "WARP132",
    "exchange-across-branches",
    Severity.MANUAL,
    why="Since Volta, lanes in different branches can meet in a shuffle or vote. A wavefront runs one branch after "
    "the other, so the lanes of the other branch are absent.",
    before="__device__ int swap(int lane, int x) {\n  if (lane < 16) return __shfl_xor_sync(0xffffffff, x, 16);\n"
    "  else return __shfl_xor_sync(0xffffffff, -x, 16);\n}",
    by_hand="Choose the operands in the branches, and make one call after them.",
)

SPLIT_BARRIER = Rule(
    "WARP134",
    "barrier-across-branches",
    Severity.MANUAL,
    why="NVIDIA's warps can meet at a barrier from different branches. Two warps that share a wavefront take both "
    "branches in turn, and so pass two barriers where the other wavefronts pass one.",
    before="__global__ void k(int *x) {\n  if (threadIdx.x < 32) { x[0] = 1; __syncthreads(); }\n"
    "  else { __syncthreads(); x[1] = x[0]; }\n}",
    by_hand="Split the branches at the barrier and call it once, or give each role a multiple of 64 threads.",
)

_WHOLE_WARP = r"(?i)0xf{8}u?|~0u?|-1u?|\w*(?:full|all|final)\w*"
_THREAD = r"(?:threadIdx\s*\.\s*x|\btid)"
_WARP_WIDTH = r"(?:32|\w*(?i:warp_?size)\w*)\b"
_LANE = rf"(?i:\blane|lane_?id)|{_THREAD}\s*(?:%\s*(?:[2-9]|16|{_WARP_WIDTH})|&\s*(?:[1-9]|1\d|31))\b"
_PER_WARP = rf"[\w.]+\s*\)?\s*(?:/\s*{_WARP_WIDTH}|>>\s*5\b|(?:<|>=|&)\s*(?:96|{_WARP_WIDTH}))"
_PER_WAVEFRONT = r"[\w.]+\s*\)?\s*(?:/|<|>=|&)\s*(?:64|128|192|256|512)\b"
_CALL = r"\b(?!min|max|int|unsigned|thread_rank)\w+\s*(?:<[^<>()]*>)?\("


class _Spread(IntEnum):
    """Among which threads a value may differ."""

    NONE = 0
    WARPS = 1
    DATA = 2  # lanes, if their data differs
    LANES = 3


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    meetings = _meetings(unit)
    by_function: dict[Span, list[tuple[Site, str]]] = {}
    for site, key in meetings if len(meetings) > 1 else ():
        function = scopes_of(unit).function_at(site.start)
        if function and not unit.directive_at(site.start):
            by_function.setdefault(function.body, []).append((site, key))
    for body, in_function in by_function.items():
        heads = re.compile(r"if\s*\(").finditer(unit.seen_code, *body) if len(in_function) > 1 else ()
        for head in heads:
            if branches := branches_at(unit, head.end() - 1):
                one, other = (
                    {key: site for site, key in in_function if span.holds(site.start)} for span in branches[1:]
                )
                for key in sorted(one.keys() & other.keys()):
                    yield from _split(unit, one[key], _spread(unit, body, branches.condition))


def _meetings(unit: CUnit) -> list[tuple[Site, str]]:
    """The calls at which a whole warp or block meets, each with what another must share to be its partner."""
    found = [(site, site.name) for site in unit.uses({"__syncthreads"})]
    helpers: set[str] = set()
    for call in unit.calls(_EXCHANGES):
        if not call.arguments or re.fullmatch(_WHOLE_WARP, unit.code[slice(*call.arguments[0])]):
            found.append((call.name, call.name.name))
            function = scopes_of(unit).function_at(call.name.start)
            helpers.update(re.findall(r"(\w+)\s*\(", scopes_of(unit).head_of(function))[-1:] if function else ())
    return [*found, *((site, site.name) for site in unit.uses(helpers))]


def _split(unit: CUnit, site: Site, spread: _Spread) -> Iterator[Finding]:
    if site.name == "__syncthreads" and spread in (_Spread.WARPS, _Spread.LANES):
        message = "warps meet at this barrier from different branches, which two warps of one wavefront cannot"
        yield SPLIT_BARRIER.at(unit, site.start, message, subject="divergent barrier")
    elif site.name != "__syncthreads" and spread >= _Spread.DATA:
        message = "lanes that take the other branch are to join this call, but AMD runs one branch at a time"
        if spread == _Spread.DATA:
            message += ": check that a warp's lanes all take the same one"
        severity = Severity.REVIEW if spread == _Spread.DATA else None
        yield SPLIT_EXCHANGE.at(unit, site.start, message, severity=severity, subject="divergent exchange")


def _spread(unit: CUnit, function: Span, condition: Span) -> _Spread:
    """Follows the thread's index through the assignments that come before a condition."""
    known: dict[str, _Spread] = {}
    for match in re.compile(r"\b(\w+)\s*[-+*|^]?=(?!=)([^;,]+)").finditer(
        unit.seen_code, function.start, condition.start
    ):
        known[match[1]] = _spread_of(match[2], known)
    return _spread_of(unit.seen_code[slice(*condition)], known)


def _spread_of(expression: str, known: dict[str, _Spread]) -> _Spread:
    if re.search(_CALL, expression):  # it may be a vote or a broadcast, which is the same for the whole warp
        return _Spread.NONE
    varying = {"threadIdx", "tid", *(name for name, spread in known.items() if spread >= _Spread.DATA)}
    expression = re.sub(_PER_WAVEFRONT, "", expression)
    lanes = {name for name, spread in known.items() if spread == _Spread.LANES}
    if "[" not in expression and (re.search(_LANE, expression) or lanes & words_in(expression)):
        return _Spread.LANES
    rest = words_in(re.sub(r"threadIdx\s*\.\s*[yz]", "", re.sub(_PER_WARP, "", expression)))
    if varying & rest:
        return _Spread.LANES if re.fullmatch(rf"\s*{_THREAD}\s*[<>=!]+\s*\d+\s*", expression) else _Spread.DATA
    by_warp = {name for name, spread in known.items() if spread == _Spread.WARPS}
    differs = by_warp & rest or any(varying & words_in(each) for each in re.findall(_PER_WARP, expression))
    return _Spread.WARPS if differs and "[" not in expression else _Spread.NONE
