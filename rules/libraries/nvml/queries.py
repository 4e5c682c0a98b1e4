"""Answers NVML's usual queries on AMD from the support file, and reports its other functions."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import words_in
from porter.project.c_names import names_in
from porter.vendors.headers import left_to_nvidia, vendor_includes
from porter.vendors.project import Project

QUERIES = Rule(
    "NVML910",
    "device-queries",
    Severity.AUTOMATIC,
    why="The support file answers NVML's usual queries on AMD, with no library: names, buses, memory, load, "
    "temperature, power and clocks.",
    before="#include <nvml.h>\nvoid count(unsigned *gpus) { nvmlInit(); nvmlDeviceGetCount(gpus); }",
    after='#include "porter_hip.h"\n#ifndef __HIP_PLATFORM_AMD__\n#include <nvml.h>\n#endif',
)
NOT_SUPPLIED = Rule(
    "NVML911",
    "device-management",
    Severity.MANUAL,
    why="AMD SMI is NVML's counterpart, with another API. porter supplies only the usual queries.",
    before="#include <nvml.h>\nvoid pin(nvmlDevice_t gpu) { nvmlDeviceSetCpuAffinity(gpu); }",
    by_hand="Use AMD SMI (amd_smi/amdsmi.h), or keep the code for NVIDIA under `#ifndef __HIP_PLATFORM_AMD__`.",
)

_NEEDS = ["nvml/queries"]
_NVML_NAME = r"nvml[A-Z]\w+|NVML_[A-Z]\w+"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for include, row in vendor_includes(unit, project):
        if row.pack == "nvml":
            message = "on AMD the support file takes the place of nvml.h"
            yield QUERIES.at(
                unit, include.span.start, message, left_to_nvidia(unit, include), needs=_NEEDS, library="nvml"
            )
    if not any(project.digests(project.index.visible_from(unit), _includes_nvml)):
        return
    words = {
        word for word in unit.words_starting("nvml") + unit.words_starting("NVML_") if re.fullmatch(_NVML_NAME, word)
    }
    for site in unit.uses(words & _supplied())[:1]:
        message = f"{site.name} and its kin come from the support file on AMD"
        yield QUERIES.at(unit, site.start, message, needs=_NEEDS, subject=site.name, library="nvml")
    names, reported = names_in(unit, project), set()
    for site in unit.uses(words - _supplied()):
        directive, node = unit.directive_at(site.start), syntax_of(unit).node_at(site.start)
        is_own = names.macros(site.name) or names.find((), site.name, node) or syntax_of(unit).declared_at(site.start)
        line = unit.locate(site.start)[0]
        if not is_own and line not in reported and (not directive or directive.keyword == "define"):
            reported.add(line)
            message = f"{site.name} (NVML) has no AMD twin. Read the same figures through AMD SMI (amd_smi/amdsmi.h)."
            yield NOT_SUPPLIED.at(unit, site.start, message, subject=site.name, library="nvml")


def _includes_nvml(unit: CUnit) -> bool:
    """Also for NVIDIA alone, as after the port."""
    return "nvml" in unit.words and any(each.header == "nvml.h" for each in unit.includes)


@cache
def _supplied() -> set[str]:
    return words_in(Path(__file__).with_name("support").joinpath("queries.h").read_text(encoding="utf-8"))
