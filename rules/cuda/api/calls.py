"""Runtime and driver calls whose HIP form takes other arguments."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import Call, CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Span
from porter.vendors.catalog import Api
from porter.vendors.names import seen_by_c, vendor_calls
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling, spelling

TRIGGERS = {"cu*", "nvrtc*"}

CALL_FORM = Rule(
    "CUDA120",
    "call-form",
    Severity.AUTOMATIC,
    why="CUDA has overloads and default arguments that HIP lacks, and CUDA 13 added arguments that HIP does not take.",
    before="void make(cudaEvent_t *e) { cudaEventCreate(e, cudaEventDisableTiming); }",
    after="void make(hipEvent_t *e) { hipEventCreateWithFlags(e, hipEventDisableTiming); }",
)
OTHER_ARGUMENTS = Rule(
    "CUDA121",
    "other-arguments",
    Severity.MANUAL,
    why="HIP's function takes other arguments, and porter cannot work them out from CUDA's.",
    before="void update(cudaGraphExec_t e, cudaGraph_t g) { cudaGraphExecUpdate(e, g, nullptr); }",
    by_hand="Rewrite the call as the message says.",
)

# By name and number of arguments: the CUDA function that has this form in HIP too, and the arguments to add.
_OTHER_FUNCTION = {
    ("cudaEventCreate", 2): ("cudaEventCreateWithFlags", []),
    ("cudaGraphInstantiate", 2): ("cudaGraphInstantiateWithFlags", ["0"]),
    ("cudaGraphInstantiate", 3): ("cudaGraphInstantiateWithFlags", []),
    ("cuGraphInstantiate", 5): ("cudaGraphInstantiate", []),
    **{("cudaStreamGetCaptureInfo", count): ("cudaStreamGetCaptureInfo_v2", []) for count in (4, 5, 6)},
}
_IN_C = {("cudaMallocHost", 2): ("cudaHostAlloc", ["0"])}
# CUDA's defaults for the last parameters, and how many parameters come before them.
_DEFAULTS = {
    "cudaGraphInstantiateWithFlags": (2, ["0"]),
    "cudaLaunchCooperativeKernel": (4, ["0", "0"]),
    "cudaMalloc3DArray": (3, ["0"]),
    "cudaMemcpy2DArrayToArray": (8, ["cudaMemcpyDeviceToDevice"]),
    "cudaMemcpyFromSymbolAsync": (3, ["0", "cudaMemcpyDeviceToHost"]),
    "cudaMemcpyToSymbolAsync": (3, ["0", "cudaMemcpyHostToDevice"]),
    "cudaSignalExternalSemaphoresAsync": (3, ["0"]),
    "cudaStreamGetCaptureInfo": (2, ["0"]),
    "cudaWaitExternalSemaphoresAsync": (3, ["0"]),
}
# By name and number of arguments: the one that HIP does without, counted from 1. It must be null.
_SURPLUS = {
    ("cuCtxCreate", 4): 2,
    ("cuOccupancyMaxPotentialBlockSize", 6): 4,
    ("cuOccupancyMaxPotentialBlockSizeWithFlags", 7): 4,
    **{
        (prefix + name, count): position
        for prefix in ("cu", "cuda")
        for name, count, position in [
            ("GraphAddDependencies", 5, 4),
            ("GraphAddNode", 6, 4),
            ("GraphGetEdges", 5, 4),
            ("GraphNodeGetDependencies", 4, 3),
            ("GraphNodeGetDependentNodes", 4, 3),
            ("GraphRemoveDependencies", 5, 4),
            ("StreamUpdateCaptureDependencies", 5, 3),
        ]
    },
}
# Since CUDA 13 this argument is a location, not a device number. In a prefetch, flags follow it.
_TAKE_A_LOCATION = {"cudaMemPrefetchAsync": 3, "cuMemPrefetchAsync": 3, "cudaMemAdvise": 4, "cuMemAdvise": 4}
_SAFE_CASTS = ("const void *", "void *", "void **", "const char **", "int *")
_NULL = r"0|NULL|nullptr"


def _names_that_differ(unit: CUnit, project: Project) -> set[str]:
    apis = filter(None, map(project.catalog.api, unit.words & project.catalog.names))
    return {api.name for api in apis if api.pack == "cuda" and api.kind == "function" and api.differs} | {
        "cudaMallocHost"
    }


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, _names_that_differ(unit, project)):
        api = project.catalog.api(call.name.name)
        forwards = "__VA_ARGS__" in unit.code[slice(*call.parentheses)] or "..." in unit.code[slice(*call.parentheses)]
        if not api or not api.exists_in(project.rocm) or forwards or not call.arguments:
            continue
        edits, needs, problem = _adapted(unit, project, call, api)
        if problem:
            message = f"{api.target} {problem}. {project.catalog.advice(api)}"
            keep = [Edit.keep(call.name)]
            yield OTHER_ARGUMENTS.at(unit, call.name.start, message, keep, subject=api.name, library=api.pack)
        elif edits:
            message = f"{api.name} is given the arguments that HIP takes"
            yield CALL_FORM.at(unit, call.name.start, message, edits, needs=needs, subject=api.name, library=api.pack)


def _adapted(unit: CUnit, project: Project, call: Call, api: Api) -> tuple[list[Edit], list[str], str]:
    """The edits and support that the call needs, or what is wrong with it."""
    form = (api.name, len(call.arguments))
    name, added = _OTHER_FUNCTION.get(form, (api.name, []))
    if form in _IN_C and seen_by_c(unit, project):
        name, added = _IN_C[form]
    if api.name in _DEFAULTS and name == api.name:
        required, defaults = _DEFAULTS[name]
        added = defaults[max(form[1] - required, 0) :]

    written = [spelling(project, each) for each in (name, *added)]
    needs = [need for each in written for need in each.needs]
    edits = written[0].over(call.name) if name != api.name else []
    if api.name in _TAKE_A_LOCATION and _is_location(unit, call, _TAKE_A_LOCATION[api.name]):
        return _with_device_number(unit, project, call, _TAKE_A_LOCATION[api.name])
    if form in _SURPLUS:
        return _without_argument(unit, project, call, _SURPLUS[form])
    if name == api.name and not added and (counts := re.search(rf"arity:{form[1]}>(\d+)", api.differs)):
        return [], [], f"takes {counts[1]} arguments, not {form[1]}"
    for position, wanted in re.findall(r"signature:argument (\d+) is ([^;]+)", api.differs):
        if wanted in _SAFE_CASTS and int(position) <= form[1]:
            edits += _cast(unit, call, int(position), wanted)
        elif wanted not in ("int", "size_t", "hipStream_t"):
            return [], [], f"takes {wanted} as argument {position}"
    if added:
        edits.append(
            Edit.insert(
                call.arguments[-1].end, "".join(f", {each.text}" for each in written[1:]), Rank.FURTHER_ARGUMENTS
            )
        )
    return edits, needs, ""


def _cast(unit: CUnit, call: Call, position: int, wanted: str) -> list[Edit]:
    start, end = call.arguments[position - 1]
    argument = unit.code[start:end]
    if re.match(rf"(?:\w+_cast\s*<|\()\s*(?:const\s+)?(?:void|char)\s*(?:const\s*)?\*|(?:{_NULL})$", argument):
        return []
    if argument.startswith(f"({wanted})"):
        return []
    cast = f"({wanted})" + "&" * ("Symbol" in call.name.name and not argument.startswith("&"))
    if re.fullmatch(r"&?[\w:.]+(?:<[^()]*>)?", argument):
        return [Edit.insert(start, cast)]
    return [Edit.insert(start, f"{cast}("), Edit.insert(end, ")")]


def _is_location(unit: CUnit, call: Call, position: int) -> bool:
    argument = unit.code[slice(*call.arguments[position - 1])] if position <= len(call.arguments) else ""
    name = re.fullmatch(r"(?:.*[.>])?(\w+)(?:\[.*\])?", argument)
    declared = name and name[1] in variables_of(unit, "cudaMemLocation", "CUmemLocation")
    return (bool(declared) or len(call.arguments) == 5) and not argument.startswith("PORTER_")


def _with_device_number(unit: CUnit, project: Project, call: Call, position: int) -> tuple[list[Edit], list[str], str]:
    start, end = call.arguments[position - 1]
    edits, needs, problem = _without_argument(unit, project, call, 4) if len(call.arguments) == 5 else ([], [], "")
    edits += [Edit.insert(start, "PORTER_DEVICE_OF("), Edit.insert(end, ")")]
    return edits, [*needs, "cuda/locations"], problem


def _without_argument(unit: CUnit, project: Project, call: Call, position: int) -> tuple[list[Edit], list[str], str]:
    previous, surplus = call.arguments[position - 2 : position]
    argument = unit.code[slice(*surplus)]
    dropped = [Span(previous.end, surplus.end)]
    if declaration := _cleared_struct(unit, argument, surplus.start):
        dropped.append(declaration)
    elif not re.fullmatch(_NULL, argument) and "flag" not in argument.lower():
        return [], [], f"has no argument for {unit.quote(*surplus)}"
    if keeps_cuda_spelling(project):
        edits = [Edit(*span, f" PORTER_NVIDIA_ONLY({unit.text[slice(*span)].lstrip()})") for span in dropped]
        return edits, ["cuda/nvidia_only"], ""
    return [Edit(*span, "") for span in dropped], [], ""


def _cleared_struct(unit: CUnit, argument: str, offset: int) -> Span | None:
    """For the address of a struct that is cleared and never filled in: its declaration."""
    name = re.fullmatch(r"&\s*(\w+)", argument)
    function = scopes_of(unit).function_at(offset) if name else None
    if not name or not function or re.compile(rf"\b{name[1]}\s*\.").search(unit.code, *function.body):
        return None
    empty = re.compile(rf"\b\w+\s+{name[1]}\s*=?\s*\{{\s*0?\s*\}}\s*;")
    cleared = list(empty.finditer(unit.code, function.body.start, offset))
    if not cleared:
        return None
    declaration = Span(*cleared[-1].span())
    line = unit.line_at(declaration.start)
    alone = unit.text[slice(*line)].strip() == cleared[-1][0]
    return Span(line.start, line.end - len(unit.newline)) if alone else declaration
