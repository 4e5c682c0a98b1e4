"""Brings a ported build up to date when the port's target changes."""

import re
from collections.abc import Iterator

from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.vendors.earlier_ports import DEFAULT_ARCHITECTURE
from porter.vendors.project import Project

RETARGET = Rule(
    "PORT710",
    "other-target",
    Severity.AUTOMATIC,
    why="The build was ported for another GPU than the target's. Code for one AMD GPU does not run on another.",
    before="ON_AMD := $(if $(filter nvidia,$(HIP_PLATFORM)),,yes)\nOFFLOAD_ARCH ?= gfx90a",
    after="OFFLOAD_ARCH ?= gfx942",
    by_hand="A value that you have set yourself is kept, and reported. CMake keeps the old one in a build folder's "
    "cache, so configure afresh.",
    example_file="Makefile",
    example_settings=(("target", "mi300a"),),
)


def check(unit: Source, project: Project) -> Iterator[Finding]:
    record, wanted = project.records.governing(unit.path), project.architecture_at(unit.path)
    if record:
        has_changed = record.built_for != wanted
    else:
        is_chosen = project.settings.states("target") or project.settings.states("arch")
        has_changed = is_chosen and "HIP_PLATFORM" in unit.words
    for default in re.finditer(DEFAULT_ARCHITECTURE, unit.text) if has_changed else ():
        present, offset = default[1], default.start(1)
        if present == wanted or "#" in unit.text[unit.line_at(offset).start : offset]:
            continue
        if record and present != record.built_for:
            message = f"this was set to {present} by hand, and the target's GPU is now {wanted}"
            yield RETARGET.at(unit, offset, message, severity=Severity.REVIEW, subject="OFFLOAD_ARCH")
        else:
            advice = "; configure in a new build folder" if unit.language is Language.CMAKE else ""
            edit = Edit(*default.span(1), wanted)
            yield RETARGET.at(unit, offset, f"{present} -> {wanted}{advice}", [edit], subject="OFFLOAD_ARCH")
