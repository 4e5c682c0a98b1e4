"""The Python API: scanning, planning, and what a rule file needs. docs/extending.md shows it in use."""

import os
from collections.abc import Iterator
from typing import Any

from porter.analysis.device.blocks import shape_of
from porter.analysis.device.launches import launches_of
from porter.analysis.usage import usage_of
from porter.engine.analysis import Analysis, analyse
from porter.engine.plan import Change, Refusal, plan
from porter.errors import PorterError
from porter.frontends.c import lexer
from porter.frontends.c.device_code import device_function_at, in_device_only_code
from porter.frontends.c.placement import first_include_point, insert_line
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of, unit_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.frontends.cmake.commands import commands_of
from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.placement import declaration_point, execution_point, use_point
from porter.frontends.fortran.scopes import scopes_of as fortran_scopes_of
from porter.frontends.fortran.symbols import table_of
from porter.frontends.fortran.unit import FortranUnit
from porter.frontends.make.statements import statements_of
from porter.frontends.semantics import semantics_of
from porter.ir import program
from porter.ir.findings import Edit, Fact, Finding, Rank, Rule, Severity
from porter.ir.source import Language, Site, Source, Span, words_in
from porter.output.diff import file_diff
from porter.paths import common_folder
from porter.project.c_names import names_in
from porter.report.readiness import Readiness, assess
from porter.settings import Settings, load_settings
from porter.tables import table_beside
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.call_graph import call_graph_of
from porter.vendors.execution_spaces import Space, space_of
from porter.vendors.headers import vendor_includes
from porter.vendors.names import is_gpu_source, seen_by_c, sees_library, uses_cuda, vendor_calls, vendor_uses
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling, respelled, spelling
from porter.vendors.types import constants_in, holders_of, types_in

__all__ = [
    "Analysis",
    "BuildNeeds",
    "CUnit",
    "Change",
    "Declared",
    "Edit",
    "Entity",
    "Expression",
    "Fact",
    "Finding",
    "Form",
    "FortranUnit",
    "Language",
    "Node",
    "Op",
    "PorterError",
    "Project",
    "Rank",
    "Readiness",
    "Rule",
    "Settings",
    "Severity",
    "Site",
    "Source",
    "SourceStatement",
    "Space",
    "Span",
    "Statement",
    "Types",
    "call_graph_of",
    "changes",
    "commands_of",
    "constants_in",
    "declaration_point",
    "device_function_at",
    "execution_point",
    "file_diff",
    "first_include_point",
    "fortran_scopes_of",
    "holders_of",
    "in_device_only_code",
    "insert_line",
    "is_gpu_source",
    "keeps_cuda_spelling",
    "launches_of",
    "lexer",
    "names_in",
    "program",
    "readiness",
    "respelled",
    "scan",
    "seen_by_c",
    "sees_library",
    "semantics_of",
    "shape_of",
    "space_of",
    "spelling",
    "statements_of",
    "syntax_of",
    "table_beside",
    "table_of",
    "types_in",
    "unit_of",
    "usage_of",
    "use_point",
    "uses_cuda",
    "vendor_calls",
    "vendor_includes",
    "vendor_uses",
    "words_in",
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
