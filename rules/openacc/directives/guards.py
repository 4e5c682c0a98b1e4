"""`_OPENACC` in preprocessor tests and in code."""

import re
from collections.abc import Iterator

from porter.frontends.c.preprocessor import Branch, Conditional
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding
from porter.ir.source import Source
from porter.offload import codes
from porter.offload.inventory.builds import gpu_macro, switches_host_threads_off
from porter.vendors.gpu_presence import may_have_openacc
from porter.vendors.project import Project

from ._tests import mentions, retested

TRIGGERS = {"_OPENACC", "_openacc"}

_OWN_LINE = re.compile(r"porter: OpenACC kept|#ifndef _OPENACC\s*\n.*porter: cannot port")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if not project.shared(may_have_openacc):
        return
    from porter.offload.reading.readers import reader_of

    reader, keeps, macro = reader_of(unit, project), project.settings.keep_openacc, gpu_macro(project)
    code = reader.preprocessor_code
    if isinstance(unit, CUnit) and not keeps:
        yield from _values(unit)
    for conditional in reader.conditionals:
        guarded = [each for each in conditional.branches if mentions(each, code, ["_OPENACC"])]
        line = guarded[0].directive.line if guarded else None
        if not line or _OWN_LINE.search(unit.text, line.start, unit.line_at(line.end).end):
            continue
        if re.search(r"(?i)omp\s+(?:declare\s+)?target\b", unit.text[slice(*conditional.span)]):
            continue  # it chooses between the two models already
        has_directive = re.search(r"(?i)(?:pragma\s+|\$)acc\b", unit.text[slice(*guarded[0].body)])
        edits = [edit for branch in guarded for edit in _ported_test(branch, code, macro, keeps)]
        if has_directive and not keeps and not switches_host_threads_off(unit.path, project):
            edits += _host_threads_off(conditional, guarded[0], code, macro)
        if edits:
            result = "tests for either model" if keeps else f"becomes `{macro}`"
            yield codes.GUARD.at(unit, line.start, f"`_OPENACC` {result}", edits, subject="_OPENACC")


def _values(unit: CUnit) -> Iterator[Finding]:
    """Uses outside tests, as where a program prints the version."""
    for site in unit.sites({"_OPENACC"}):
        directive = unit.directive_at(site.start)
        if not directive or (directive.keyword == "define" and directive.argument.start < site.start):
            edit = Edit(site.start, site.end, "_OPENMP")
            yield codes.GUARD.at(unit, site.start, "`_OPENACC` becomes `_OPENMP`", [edit], subject="_OPENACC")


def _ported_test(branch: Branch, code: str, macro: str, keeps_openacc: bool) -> list[Edit]:
    version = "_OPENMP" if macro == "_OPENMP" else f"({macro} * _OPENMP)"
    if not keeps_openacc:
        return retested(branch, code, "_OPENACC", f"defined({macro})", version)
    if mentions(branch, code, ["_OPENMP", macro]):
        return []
    return retested(branch, code, "_OPENACC", f"(defined(_OPENACC) || defined({macro}))", f"(_OPENACC | {version})")


def _host_threads_off(conditional: Conditional, guarded: Branch, code: str, macro: str) -> list[Edit]:
    """An earlier branch for host threads would now win over the one with the GPU's directives."""
    test = "0 /* host threads give way to the GPU */"
    if macro != "_OPENMP":
        test = f"defined(_OPENMP) && !defined({macro})"
    edits = []
    for directive in (each.directive for each in conditional.branches[: conditional.branches.index(guarded)]):
        is_plain = re.fullmatch(r"(?:defined\W*)?_OPENMP\W*", code[slice(*directive.argument)])
        if is_plain and "nd" not in directive.keyword:
            start = code.index(directive.keyword, directive.line.start)
            edits.append(Edit(start, directive.argument.end, f"{directive.keyword.removesuffix('def')} {test}"))
    return edits
