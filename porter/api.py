"""The Python API: scanning, planning, and what a rule file needs. docs/extending.md shows it in use."""

import os
from collections.abc import Iterator
from typing import Any

from porter.engine.analysis import Analysis, analyse
from porter.engine.plan import Change, Refusal, plan
from porter.errors import PorterError
from porter.frontends.c.unit import CUnit
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Fact, Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.output.diff import file_diff
from porter.paths import common_folder
from porter.report.readiness import Readiness, assess
from porter.settings import Settings, load_settings
from porter.vendors.project import Project

__all__ = [
    "Analysis",
    "CUnit",
    "Change",
    "Edit",
    "Fact",
    "Finding",
    "FortranUnit",
    "Language",
    "PorterError",
    "Project",
    "Readiness",
    "Rule",
    "Settings",
    "Severity",
    "Source",
    "changes",
    "file_diff",
    "readiness",
    "scan",
]


def scan(*paths: str | os.PathLike[str], **settings: Any) -> Analysis:
    """Analyses files and folders as `porter scan` does. `settings` are fields of `Settings`. Nothing is written."""
    if unknown := settings.keys() - set(Settings._fields):
        raise PorterError(f"unknown setting '{min(unknown)}'; the settings are {', '.join(Settings._fields)}")
    names = [os.fspath(path) for path in paths] or ["."]
    return analyse(names, load_settings(common_folder(names), **settings))


def readiness(analysis: Analysis) -> Readiness:
    """The verdict, and what the report says besides."""
    return assess(analysis, [analysis.project.root])


def changes(analysis: Analysis) -> Iterator[Change]:
    """What `porter apply` would write, one file at a time. Raises `PorterError` if a file has changed since."""
    for step in plan(analysis):
        if isinstance(step, Refusal):
            raise PorterError(f"{step.path}: {step.cause}")
        yield step
