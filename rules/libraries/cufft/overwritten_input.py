"""Out-of-place transforms whose input the program may read again."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Site, Source, Span
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project

# cuFFT's complex-to-real transforms overwrite their input as well, so programs expect that.
TRIGGERS = {"cufftExecC2C", "cufftExecZ2Z", "cufftExecR2C", "cufftExecD2Z"}
LANGUAGES = {Language.C}

OVERWRITTEN_INPUT = Rule(
    "FFT101",
    "fft-overwrites-input",
    Severity.REVIEW,
    why="cuFFT keeps the input of an out-of-place complex or real-to-complex transform. rocFFT, which runs "
    "hipFFT's transforms on AMD, may use it as scratch space.",
    before="void spectrum(cufftHandle plan, float *signal, cufftComplex *out) { cufftExecR2C(plan, signal, out); }",
    by_hand="If the input is read after the transform, transform a copy of it.",
)

_CAST = re.compile(r"\w+_cast\s*<[^()]*>|\([\w\s:<>]+\*\s*\)|[\s()]")
# Up to the buffer's name: a call that frees it, or one that overwrites it.
_DISCARDS = re.compile(
    r"(?:cudaFree\w*\(|cudaMem(?:cpy|set)\w*\(|cufftExec\w+\([^,;]*,[^,;]*,)"
    r"\s*(?:\([^()]*\)|\w+_cast\s*<[^()]*>\s*\()?\s*$"
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, TRIGGERS):
        if len(call.arguments) < 3:
            continue
        source, destination = (_buffer(unit, argument) for argument in call.arguments[1:3])
        if source != destination and not _is_discarded(unit, call, source):
            yield finding(unit, call.name, call.arguments[1])


def finding(source: Source, transform: Site, buffer: Span) -> Finding:
    message = f"rocFFT may overwrite the input, {source.quote(*buffer)}; copy it if it is read again"
    subject = source.quote(transform.start, transform.end)
    return OVERWRITTEN_INPUT.at(source, transform.start, message, subject=subject, library="cufft")


def _buffer(unit: CUnit, argument: Span) -> str:
    return _CAST.sub("", unit.code[slice(*argument)])


def _is_discarded(unit: CUnit, call: Call, buffer: str) -> bool:
    """Whether the next thing done to the buffer, in the call's own block, is to free or overwrite it."""
    block = scopes_of(unit).at(call.name.start)
    mention = re.compile(rf"(?<![\w.>]){re.escape(buffer)}(?!\w)")
    following = block and mention.search(unit.code, call.parentheses.end, block.body.end)
    return bool(following and _DISCARDS.search(unit.code, max(following.start() - 200, 0), following.start()))
