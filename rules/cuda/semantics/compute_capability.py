"""Decisions that rest on a device's compute capability."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project

_QUERIES = {
    "cudaDevAttrComputeCapabilityMajor",
    "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
    "cuDeviceComputeCapability",
}
TRIGGERS = {"major", *_QUERIES}

CAPABILITY = Rule(
    "MEAN102",
    "compute-capability",
    Severity.REVIEW,
    why="On AMD, `major` and `minor` number AMD's own generations: gfx90a gives 9.0, as an H100 does. A test "
    "for an NVIDIA feature then passes whether or not the GPU has it.",
    before="bool has_tensor_cores(const cudaDeviceProp &device) { return device.major >= 7; }",
    by_hand="Test the feature itself, through `hipDeviceProp_t` or `gcnArchName`, or decide by platform.",
)

_OUTPUT = r"printf|\b(?:cout|cerr|clog)\b|(?i:\blog\w*\s*\()"
# Every AMD GPU that ROCm supports has what NVIDIA's had up to this generation, and reports a higher number.
_LAST_HARMLESS_GENERATION = 6
_NO_DEVICE = 9999  # what CUDA's emulation mode used to report


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    queries = (site for site in unit.uses(_QUERIES) if not site.name.startswith("cuDevice") or unit.call_at(site))
    offsets = [site.start for site in queries if not _only_printed(unit, site.start)]
    offsets += [
        site.start
        for site in unit.sites({"major"}, unit.seen_code)
        if _is_of_a_device(unit, site.start) and _decides(unit, site.start, site.end)
    ]
    for offset in {unit.locate(offset)[0]: offset for offset in sorted(offsets, reverse=True)}.values():
        message = f"{project.site.architecture} reports AMD's generation here, which says nothing of NVIDIA's features"
        yield CAPABILITY.at(unit, offset, message, subject="compute capability")


def _is_of_a_device(unit: CUnit, offset: int) -> bool:
    owner = re.search(r"(\w+)(?:\[[^\]]*\])?\s*(?:\.|->)\s*$", unit.code[max(offset - 80, 0) : offset])
    if not owner:
        return False
    return "prop" in owner[1].lower() or owner[1] in variables_of(unit, "cudaDeviceProp", "hipDeviceProp_t")


def _decides(unit: CUnit, start: int, end: int) -> bool:
    before = unit.code[scopes_of(unit).statement_start(start) : start]
    stands_alone = re.compile(r"\s*(?:[,);]|<<)").match(unit.code, end)
    is_passed_on = re.search(r"\w\s*\(\s*[\w.\[\]>-]*$", before)
    if re.compile(_OUTPUT).search(before) and stands_alone and not is_passed_on:
        return False
    if re.search(r"[.>]major\s*=\s*[\w.\[\]>-]*$", before) and stands_alone:
        return False  # only copied
    bound = re.compile(r"\s*([<>=!]=?)\s*(\d+)\b").match(unit.code, end)
    return not bound or _LAST_HARMLESS_GENERATION < int(bound[2]) + (bound[1] in (">", "<=")) < _NO_DEVICE


def _only_printed(unit: CUnit, offset: int) -> bool:
    """Whether the variable that a query fills is used for nothing but output."""
    scopes = scopes_of(unit)
    statement = unit.code[scopes.statement_start(offset) : offset + 60]
    variable, function = re.search(r"&\s*(\w+)\s*,", statement), scopes.function_at(offset)
    if not variable or not function:
        return False
    later = re.compile(rf"\b{variable[1]}\b").finditer(unit.code, unit.code.find(";", offset), function.body.end)
    return not any(_decides(unit, *match.span()) for match in later)
