"""Keeps a ported project's support file in step with the sources that arrive later."""

from collections.abc import Iterator

from porter.ir.findings import Finding
from porter.ir.source import Source
from porter.vendors.project import Project

from ._project import SUPPORT_FILE, cuda_commands, fix, hip_sections
from .language import LANGUAGE

TRIGGERS = {"porter_gpu"}

_SECTIONS_FOR_HIP = ("cmake/language", "cmake/toolkit", "cmake/findcuda")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    includes = (each for each in cuda_commands(unit, project) if each.name == "include")
    inclusion = next((each for each in includes if each.first.endswith(SUPPORT_FILE)), None)
    builds_hip = inclusion and any(project.support.provides(section, unit) for section in _SECTIONS_FOR_HIP)
    if inclusion and builds_hip and (sections := hip_sections(project)):
        yield fix(LANGUAGE, unit, project, inclusion.span.start, "the support file follows the sources", [], sections)
