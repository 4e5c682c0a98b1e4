"""What HIP declares, and ROCm 6's runtime (ROCm/clr) refuses when it is called.

The ones that have a working equivalent are supplied by the sections `contexts` and `profiler`.
"""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.vendors.names import vendor_calls, vendor_uses
from porter.vendors.project import Project

REFUSED = Rule(
    "CUDA126",
    "refused-at-run-time",
    Severity.MANUAL,
    why="HIP has this name, so the code compiles, but AMD's runtime returns an error and does nothing.",
    before="void choose(int *devices) { cudaSetValidDevices(devices, 2); }",
    by_hand="Do what the message says, or keep the call for NVIDIA under `#ifndef __HIP_PLATFORM_AMD__`.",
)
PRINTF_LIMIT = Rule(
    "CUDA127",
    "printf-limit",
    Severity.AUTOMATIC,
    why="AMD's printf has no buffer to size, and the call would return an error.",
    before="void talk() { cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 24); }",
    after="void talk() { PORTER_PRINTF_LIMIT(hipDeviceSetLimit(hipLimitPrintfFifoSize, 1 << 24)); }",
    changes_meaning=True,
)

_ADVICE = {
    "cudaSetValidDevices": "choose one with hipSetDevice, or set ROCR_VISIBLE_DEVICES",
    "cuCtxGetApiVersion": "ask hipDriverGetVersion",
    "cuMemMapArrayAsync": "use an ordinary array",
    "cudaDevAttrSingleToDoublePrecisionPerfRatio": "decide by the architecture's name",
    "CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO": "decide by the architecture's name",
    **{f"cuTexRefGetMipmap{part}": "keep the value that was set" for part in ("FilterMode", "LevelBias", "LevelClamp")},
}
_PRINTF_LIMITS = {"cudaLimitPrintfFifoSize", "CU_LIMIT_PRINTF_FIFO_SIZE"}
TRIGGERS = {*_ADVICE, *_PRINTF_LIMITS}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in vendor_uses(unit, project, _ADVICE):
        message = f"{site.name} has a twin that only returns an error on AMD; {_ADVICE[site.name]}"
        yield REFUSED.at(unit, site.start, message, [Edit.keep(site)], subject=site.name, library="cuda")
    for call in vendor_calls(unit, project, {"cudaDeviceSetLimit", "cudaThreadSetLimit", "cuCtxSetLimit"}):
        before = lexer.word_before(unit.code, lexer.skip_space_back(unit.code, call.name.start) - 1)
        is_for_printf = bool(call.arguments) and unit.code[slice(*call.arguments[0])] in _PRINTF_LIMITS
        if is_for_printf and before != "PORTER_PRINTF_LIMIT":
            start = call.name.start - 2 * unit.code.endswith("::", 0, call.name.start)
            edits = [
                Edit.insert(start, "PORTER_PRINTF_LIMIT(", Rank.OPENS_INNERMOST),
                Edit.insert(call.parentheses.end, ")", Rank.CLOSES_INNERMOST),
            ]
            message = "AMD has no buffer for printf to size"
            yield PRINTF_LIMIT.at(unit, start, message, edits, needs=["cuda/printf_limit"], library="cuda")
