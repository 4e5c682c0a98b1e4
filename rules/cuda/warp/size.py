"""The size of a warp is 32, in kernels and on the host."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.conditions import condition_of
from porter.frontends.c.declarations import Declaration
from porter.frontends.c.lexer import skip_space_back
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Site, words_in
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

from ._awareness import assumes_warps, neighbours
from ._renaming import is_tested, qualifier_of

_ATTRIBUTES = {"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"}
TRIGGERS = {"warpSize", *_ATTRIBUTES}

DEVICE_SIZE = Rule(
    "WARP103",
    "warp-size",
    Severity.AUTOMATIC,
    why="HIP's warpSize is 64 on AMD's data-centre GPUs, and no constant from ROCm 7 on. Ported warps keep 32 lanes.",
    before="__device__ int lane() { return threadIdx.x % warpSize; }",
    after="__device__ int lane() { return threadIdx.x % porter_warp_size; }",
    changes_meaning=True,
)
HOST_SIZE = Rule(
    "WARP104",
    "warp-size-on-host",
    Severity.AUTOMATIC,
    why="The runtime reports 64 lanes, but blocks and buffers must be sized for the 32-lane warps that kernels use.",
    before="int warps(const cudaDeviceProp &device) { return 256 / device.warpSize; }",
    after="int warps(const hipDeviceProp_t &device) { return 256 / porter_warp_size_of(device.warpSize); }",
    changes_meaning=True,
)
UNFOLLOWED_QUERY = Rule(
    "WARP105",
    "warp-size-query",
    Severity.REVIEW,
    why="This query gives 64 on AMD, where ported warps keep 32 lanes, and porter cannot see where its answer goes.",
    before="int lanes = attribute_of(0, cudaDevAttrWarpSize);",
    by_hand="If the answer sizes blocks or buffers, use 32 in its place.",
)

_QUERIES = {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}
_NVCC_TEST = r"__(?:CUDACC|NVCC|CUDA_ARCH)__"
_MAY_BE_DEVICE_CODE = r"__device__|__global__|\b[A-Z][A-Z_]{2,}\b"
_ASSIGNED = r"\s*(?:[-+*/]?=(?!=)|\()"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not assumes_warps(unit, project):
        return
    for site in unit.sites({"warpSize"}, unit.seen_code):
        finding = _property(unit, project, site) if unit.is_member(site.start) else _built_in(unit, project, site)
        if finding:
            yield finding
    yield from _queries(unit)


def _built_in(unit: CUnit, project: Project, site: Site) -> Finding | None:
    if "threadIdx" not in unit.words and not is_gpu_source(unit, project):
        return None
    qualifier = qualifier_of(unit, site)
    if is_tested(unit, site) or (qualifier and qualifier[1]) or _is_own(unit, project, site, bool(qualifier)):
        return None
    edits = [Edit(qualifier[0] if qualifier else site.start, site.end, "porter_warp_size")]
    message = "warpSize -> porter_warp_size, which is 32"
    return DEVICE_SIZE.at(unit, site.start, message, edits, needs=["warp/size"], subject="warpSize")


def _is_own(unit: CUnit, project: Project, site: Site, only_global: bool) -> bool:
    def hides_built_in(declaration: Declaration) -> bool:
        if declaration.block or declaration.owner:
            return not only_global
        is_here = (declaration.path, declaration.offset) == (unit.path, site.start)
        return is_here or not _stands_in_for_other_compilers(declaration, project)

    if project.index.meaning(unit, site, hides_built_in):
        return True
    if directive := unit.directive_at(site.start):
        return bool(re.compile(r"\w+\([^)]*\bwarpSize\b").match(unit.code, *directive.argument))  # a macro's parameter
    if lexer.character_after(unit.code, site.end) == "(":
        return True
    # Only device code has the built-in. Elsewhere the name is a member that is inherited, or declared out of sight.
    scopes = scopes_of(unit)
    heads = [scopes.head_of(scope) for scope in scopes.around(site.start)]
    heads.append(scopes.code[scopes.statement_start(site.start) : site.start])
    has_member = any(each.owner for each in project.index.declarations(site.name))
    return has_member and not any(map(re.compile(_MAY_BE_DEVICE_CODE).search, heads))


def _stands_in_for_other_compilers(declaration: Declaration, project: Project) -> bool:
    unit = project.unit(declaration.path)
    assert isinstance(unit, CUnit)
    around = unit.nesting.around(declaration.offset)
    return any(re.search(_NVCC_TEST, condition_of(branch, unit.code)) for each in around for branch in each.branches)


def _property(unit: CUnit, project: Project, site: Site) -> Finding | None:
    start = _start_of_object(unit, site.start)
    already_done = lexer.word_before(unit.code, skip_space_back(unit.code, start) - 1) == "porter_warp_size_of"
    takes_address = re.search(r"[(,=]\s*&\s*\Z", unit.code[max(start - 40, 0) : start])
    if already_done or takes_address or re.compile(_ASSIGNED).match(unit.code, site.end):
        return None
    names = re.findall(r"\w+", re.sub(r"\[[^\]]*\]", "", unit.code[start : site.start]))
    if not names or not _is_device_properties(unit, project, names[-1]):
        return None
    edits = [
        Edit.insert(start, "porter_warp_size_of(", Rank.OPENS_INNERMOST),
        Edit.insert(site.end, ")", Rank.CLOSES_INNERMOST),
    ]
    message = "the host counts 32 lanes to a warp, as the kernels do"
    return HOST_SIZE.at(unit, site.start, message, edits, needs=["warp/host_size"], subject="warpSize")


def _start_of_object(unit: CUnit, member: int) -> int:
    """The start of `devices[i]->limits().member`."""
    code, start = unit.code, member
    while joint := next(
        (mark for mark in (".", "->", "::") if code.endswith(mark, 0, skip_space_back(code, start))), None
    ):
        start = skip_space_back(code, start) - len(joint)
        while (
            code.endswith((")", "]"), 0, skip_space_back(code, start))
            and skip_space_back(code, start) - 1 in unit.brackets
        ):
            start = unit.brackets[skip_space_back(code, start) - 1]
            if code[start] == "(" and code[start - 1] != "]":
                break  # what stands before may be a cast, or the condition of an `if`
        if templated := re.search(r"<[\w\s:,*]*>\Z", code[max(start - 80, 0) : start]):
            start -= len(templated[0])
        word = lexer.word_before(code, start)
        if word and word not in ("return", "else", "case", "do"):
            start = skip_space_back(code, start) - len(word)
    return start


def _declared_as_properties(unit: CUnit, project: Project) -> set[str]:
    return set().union(*project.digests(neighbours(unit, project), _words_after_properties_type))


def _words_after_properties_type(unit: CUnit) -> set[str]:
    return words_in(" ".join(re.findall(r"cudaDeviceProp\b[^;(){}]*", unit.code)))


def _is_device_properties(unit: CUnit, project: Project, variable: str) -> bool:
    if variable in unit.derived(_declared_as_properties, project):
        return True
    owners = {each.owner.rpartition("::")[2] for each in project.index.declarations("warpSize") if each.owner}
    if variable == "this" or not (is_gpu_source(unit, project) or unit.words_starting("cuda")):
        return False
    is_own = any(re.search(rf"\b{owner}\b[\s&*>]+(?:const\b[\s&*]+)?{variable}\b", unit.code) for owner in owners)
    return not owners or (not is_own and "prop" in variable.lower())


def _queries(unit: CUnit) -> Iterator[Finding]:
    calls = {call.arguments[1].start: call for call in unit.calls(_QUERIES) if len(call.arguments) == 3}
    for site in unit.uses(_ATTRIBUTES):
        qualifier = qualifier_of(unit, site)
        call = calls.get(qualifier[0] if qualifier else site.start)
        answer = unit.text[slice(*call.arguments[0])] if call else ""
        if not call or "++" in answer or "\n" in answer:
            if lexer.word_before(unit.code, site.start) != "case" and not re.compile(_ASSIGNED).match(
                unit.code, site.end
            ):
                message = f"{site.name} is 64 on AMD; use 32 wherever the answer sizes blocks or buffers"
                yield UNFOLLOWED_QUERY.at(unit, site.start, message, subject=site.name)
        elif not unit.code.endswith(f"porter_warp_size_query({answer}, ", 0, call.name.start):
            edits = [
                Edit.insert(call.name.start, f"porter_warp_size_query({answer}, ", Rank.OPENS_INNERMOST),
                Edit.insert(call.parentheses.end, ")", Rank.CLOSES_INNERMOST),
            ]
            message = "the host counts 32 lanes to a warp, as the kernels do"
            yield HOST_SIZE.at(unit, site.start, message, edits, needs=["warp/host_size"], subject=site.name)
