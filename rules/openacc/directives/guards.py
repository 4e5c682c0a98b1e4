"""`_OPENACC` in preprocessor tests and in code."""

import re
from collections.abc import Iterator

from porter.frontends.c.preprocessor import Branch, Conditional
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding
from porter.ir.source import Source
from porter.offload import codes
from porter.vendors.gpu_presence import may_have_openacc
from porter.vendors.project import Project

TRIGGERS = {"_OPENACC", "_openacc"}

_USE = re.compile(r"defined\s*\(\s*_OPENACC\s*\)|defined\s+_OPENACC\b|\b_OPENACC\b")
_EITHER = "(defined(_OPENACC) || defined(_OPENMP))"
_OWN_LINE = re.compile(r"porter: OpenACC kept|#ifndef _OPENACC\s*\n.*porter: cannot port")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if not project.shared(may_have_openacc):
        return
    from porter.offload.dialects import dialect_of

    dialect = dialect_of(unit, project)
    code = dialect.preprocessor_code
    if isinstance(unit, CUnit) and not project.settings.keep_openacc:
        yield from _values(unit)
    for conditional in dialect.conditionals:
        guarded = [each for each in conditional.branches if _USE.search(code, *each.directive.argument)]
        line = guarded[0].directive.line if guarded else None
        if not line or _OWN_LINE.search(unit.text, line.start, unit.line_at(line.end).end):
            continue
        if re.search(r"(?i)omp\s+(?:declare\s+)?target\b", unit.text[slice(*conditional.span)]):
            continue  # it chooses between the two models already
        keeps = project.settings.keep_openacc
        has_directive = re.search(r"(?i)(?:pragma\s+|\$)acc\b", unit.text[slice(*guarded[0].body)])
        edits = [edit for branch in guarded for edit in _ported_test(branch, code, keeps)]
        edits += _host_threads_off(conditional, guarded[0], code) if has_directive and not keeps else []
        if edits:
            result = "tests for either model" if keeps else "becomes `_OPENMP`"
            yield codes.GUARD.at(unit, line.start, f"`_OPENACC` {result}", edits, subject="_OPENACC")


def _values(unit: CUnit) -> Iterator[Finding]:
    """Uses outside tests, as where a program prints the version."""
    for site in unit.sites({"_OPENACC"}):
        directive = unit.directive_at(site.start)
        if not directive or (directive.keyword == "define" and directive.argument.start < site.start):
            edit = Edit(site.start, site.end, "_OPENMP")
            yield codes.GUARD.at(unit, site.start, "`_OPENACC` becomes `_OPENMP`", [edit], subject="_OPENACC")


def _ported_test(branch: Branch, code: str, keeps_openacc: bool) -> list[Edit]:
    directive = branch.directive
    uses = list(_USE.finditer(code, *directive.argument))
    if not keeps_openacc:
        return [Edit(*use.span(), use[0].replace("_OPENACC", "_OPENMP")) for use in uses]
    test = code[slice(*directive.argument)]
    if "_OPENMP" in test:
        return []
    if directive.keyword.endswith("def"):
        start = code.index(directive.keyword, directive.line.start)
        keyword = directive.keyword.removesuffix("def").removesuffix("n")
        return [Edit(start, directive.argument.end, f"{keyword} {'!' * directive.keyword.endswith('ndef')}{_EITHER}")]
    return [Edit(*use.span(), _EITHER if use[0] != "_OPENACC" else "(_OPENACC | _OPENMP)") for use in uses]


def _host_threads_off(conditional: Conditional, guarded: Branch, code: str) -> list[Edit]:
    """An earlier branch for host threads would now win over the one with the GPU's directives."""
    edits = []
    for branch in conditional.branches[: conditional.branches.index(guarded)]:
        directive = branch.directive
        if (
            re.fullmatch(r"(?:defined\W*)?_OPENMP\W*", code[slice(*directive.argument)])
            and "nd" not in directive.keyword
        ):
            start = code.index(directive.keyword, directive.line.start)
            keyword = directive.keyword.removesuffix("def")
            edits.append(Edit(start, directive.argument.end, f"{keyword} 0 /* host threads give way to the GPU */"))
    return edits
