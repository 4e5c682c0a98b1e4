"""Locks and waits that need the lanes of a warp to run independently, which those of a wavefront do not."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import words_in
from porter.vendors.project import Project

from ._control_flow import Loop, conditions_around, loop_at

_ATOMICS = {"atomicCAS", "atomicExch", "atomicAdd", "atomicOr", "atomicCAS_block", "atomicCAS_system"}
TRIGGERS = {"volatile", *_ATOMICS}

LOCK = Rule(
    "WARP130",
    "lock-within-wavefront",
    Severity.MANUAL,
    why="A wavefront's 64 lanes share one program counter. The lane that holds a lock cannot go on to release it "
    "while another spins, even one of the neighbouring warp, so the kernel hangs.",
    before="__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }",
    by_hand="Use an atomic operation in place of the lock, or let only one thread of each block take it.",
)
WAIT = Rule(
    "WARP131",
    "wait-within-wavefront",
    Severity.REVIEW,
    why="A thread that spins holds up all 64 lanes of its wavefront. If one of them is to end the wait, it never does.",
    before="__global__ void relay(volatile int *ready) {\n  while (!ready[threadIdx.x]) {}\n"
    "  ready[threadIdx.x + 1] = 1;\n}",
    by_hand="Waiting for another block or for the host is safe. Within a block, use __syncthreads().",
)

_ACQUIRE = (
    r"\batomic(?:CAS\w*\s*\((?:[^;()]|\([^;()]*\))*?,\s*(?:-?\d+[uU]?|\w*(?:FREE|UNLOCK)\w*)\s*,\s*(?:-?\d+[uU]?|\w*LOCK\w*)"
    r"|(?:Exch|Or)\s*\((?:[^;()]|\([^;()]*\))*?,\s*(?:1[uU]?|true|LOCKED))\s*\)"
)
_POLL = r"\batomic(?:CAS|Exch)\w*\s*\(|\batomic(?:Add|Or)\w*\s*\([^;]*?,\s*0[uU]?\s*\)|\bvolatile\b"
_IDLING = r"\w*(?:sleep|threadfence|yield|backoff)\w*\s*\([^;]*\)|\bcontinue\b|\bif\s*\([^;]*\)\s*break\b"
_CHANGED = r"(\w+)\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--)\s*(\w+)"
_ONE_THREAD = (
    r"(?:threadIdx\s*\.\s*[xyz]|\b(?:tid|t|tx|thid|thread_?[iI]dx?)|\b(?!\w*(?:warp|tile))\w+\s*\.\s*thread_rank\s*\(\s*\))"
    r"\s*\)?\s*==\s*(?:0\b|blockDim)|!\s*threadIdx|\b0\s*==\s*threadIdx"
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if unit.words.isdisjoint({"__device__", "__global__", *_ATOMICS}):
        return
    volatile = set(re.findall(r"volatile\b(?<!\wvolatile)[\w\s*&]*?(\w+)\s*[=,;)\[]", unit.seen_code))
    polls = re.compile("|".join([_POLL, *(rf"\b{name}\b" for name in volatile)]))
    for site in unit.uses({"while", "for"}):
        loop = loop_at(unit, site)
        if not loop or not polls.search(unit.seen_code, *loop.whole):
            continue
        if lock := _lock_in(unit, loop):
            if not _is_for_one_thread(unit, site.start):
                message = "this lock hangs on AMD if two lanes of a wavefront, even of different warps, contend for it"
                yield LOCK.at(unit, lock, message, subject="spin lock")
        elif _only_waits(unit, loop, polls) and _may_be_ended_by_own_kernel(unit, loop):
            waits_for_own_block = unit.derived(_shared_variables) & words_in(unit.seen_code[slice(*loop.whole)])
            if waits_for_own_block or not _is_for_one_thread(unit, site.start):
                message = "this wait hangs on AMD if the thread that ends it is in the same 64-lane wavefront"
                yield WAIT.at(unit, site.start, message, subject="spin wait")


def _shared_variables(unit: CUnit) -> set[str]:
    return set(re.findall(r"__shared__[\w\s*]*?(\w+)\s*[;,\[]", unit.seen_code))


def _calls_by_name(unit: CUnit) -> dict[str, list[int]]:
    calls: dict[str, list[int]] = {}
    for call in re.finditer(r"\b(\w+)\s*\(", unit.seen_code):
        calls.setdefault(call[1], []).append(call.start())
    return calls


def _may_be_ended_by_own_kernel(unit: CUnit, loop: Loop) -> bool:
    """False for host code, and for a kernel that only ever reads what it waits for."""
    function = device_function_at(unit, loop.whole.start)
    if not function or "__global__" not in scopes_of(unit).head_of(function):
        return function is not None
    watched = words_in(unit.code[slice(*loop.whole)]) & words_in(scopes_of(unit).head_of(function))
    rest = unit.code[function.body.start : loop.whole.start] + unit.code[loop.whole.end : function.body.end]
    return not watched or not watched.isdisjoint(words_in(rest))


def _changed_in(code: str) -> set[str]:
    return {before or after for before, after in re.findall(_CHANGED, code)}


def _lock_in(unit: CUnit, loop: Loop) -> int | None:
    """Where a loop tries one and the same lock until it has it."""
    attempt = re.compile(_ACQUIRE).search(unit.seen_code, *loop.whole)
    if not attempt or unit.seen_code[lexer.skip_space_back(unit.seen_code, attempt.start()) - 1] in ";{}":
        return None
    if not _changed_in(unit.seen_code[slice(*loop.whole)]).isdisjoint(re.findall(r"\w+", attempt[0])):
        return None  # it probes one place after another
    is_innermost = not re.search(r"\b(?:while|for|do)\b", unit.seen_code[loop.body.start : attempt.start()])
    condition = unit.seen_code[slice(*loop.condition)]
    goes_on_until_done = loop.condition.holds(attempt.start()) or not re.search(r"[<>]", condition.replace("->", ""))
    return attempt.start() if is_innermost and goes_on_until_done else None


def _only_waits(unit: CUnit, loop: Loop, polls: re.Pattern[str]) -> bool:
    code = unit.seen_code
    statements = re.split(r"[;{}]", re.sub(_IDLING, "", code[slice(*loop.body)]))
    reads = [each for each in statements if each.strip()]
    if not all(re.fullmatch(r"\s*\w+\s*=[^=].*", each, re.DOTALL) and polls.search(each) for each in reads):
        return False
    # A compare-and-swap loop that feeds what it read into the next attempt always gets somewhere.
    attempts = " ".join(re.findall(r"atomicCAS[^;]*", code[slice(*loop.whole)]))
    retries = not _changed_in(code[slice(*loop.whole)]).isdisjoint(re.findall(r"\w+", attempts))
    return not retries and "<" not in code[loop.whole.start : loop.body.start].partition(";")[2]


def _is_for_one_thread(unit: CUnit, offset: int, follow_calls: bool = True) -> bool:
    if any(re.search(_ONE_THREAD, each) and "||" not in each for each in conditions_around(unit, offset)):
        return True
    function = device_function_at(unit, offset)
    name = re.findall(r"(\w+)\s*\(", scopes_of(unit).head_of(function)) if function and follow_calls else []
    mentions = unit.derived(_calls_by_name).get(name[-1], []) if name else []
    calls = [start for start in mentions if scopes_of(unit).function_at(start)]
    return bool(calls) and all(_is_for_one_thread(unit, start, follow_calls=False) for start in calls)
