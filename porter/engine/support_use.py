"""Connects one file with the support files that it needs, now or since an earlier port."""

import os
import re
from collections.abc import Iterator

from porter.engine.fragments import is_fragment
from porter.engine.own_rules import COPIED_TEMPLATE, SUPPORT_LOST
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Severity
from porter.ir.source import Language, Source
from porter.project.support import path_from
from porter.project.support.contents import Contents
from porter.project.support.sections import porters_names_in
from porter.vendors.project import Project

_USERS = (Language.C, Language.FORTRAN, Language.CMAKE, Language.MAKE, Language.BUILD, Language.SCRIPT)
_FORTRAN_USE = r"(?im)^[ \t]*use[ \t]+(porter_\w+)"


def with_includes(findings: list[Finding], unit: Source, project: Project) -> list[Finding]:
    """Each finding with the `#include` that it needs, less those for which all is in place."""
    support = project.support
    by_path: dict[str, list[int]] = {}
    for number, finding in enumerate(findings):
        for path in sorted({support.path_for(need, unit) for need in finding.needs}) if finding.needs else ():
            by_path.setdefault(path, []).append(number)
    if not by_path:
        return findings
    findings = list(findings)
    if isinstance(unit, CUnit) and not project.shared(is_fragment, unit.path):
        from porter.vendors.support_includes import include_edits

        for path, numbers in by_path.items():
            additions = include_edits(unit, project, [findings[number] for number in numbers], path)
            for number, edits in zip(numbers, additions, strict=True):
                findings[number] = findings[number]._replace(edits=(*findings[number].edits, *edits))
            if unit.path.endswith(".in") and any(additions):
                message = f"what the build makes of this template must find {path_from(unit.path, path)} from there"
                findings.append(COPIED_TEMPLATE.at(unit, unit.line_starts[findings[numbers[0]].line - 1], message))

    def is_done(finding: Finding) -> bool:
        asks_only_for_support = finding.needs and not finding.edits and finding.severity is Severity.AUTOMATIC
        if not asks_only_for_support or finding.rule == SUPPORT_LOST.code:
            return False
        return all(support.provides(need, unit) for need in finding.needs)

    return [finding for finding in findings if not is_done(finding)]


def files_in_use(unit: Source, project: Project) -> dict[str, int]:
    """The support files that an earlier port has made a file depend on, each with the offset where it says so."""
    if unit.language not in _USERS or "porter_" not in unit.text:
        return {}
    support = project.support
    found = {}
    for name in sorted(support.sections.file_names):
        if isinstance(unit, CUnit):
            offsets = [each.span.start for each in support.includes_of(unit, name)]
        elif unit.language is Language.FORTRAN and name.endswith(".f90"):
            uses = re.finditer(_FORTRAN_USE, unit.text)
            offsets = [use.start(1) for use in uses if support.sections.defining(use[1].lower(), name)]
        else:
            written = f"import {name.removesuffix('.py')}" if name.endswith(".py") else name
            mentions = re.finditer(rf"(?m)^(?:[ \t]*#[ \t]*include)?[^#!\n]*?\b({re.escape(written)})", unit.text)
            offsets = [each.start(1) for each in mentions] if written in unit.text else []
        if offsets:
            found[support.serving(unit, name)] = offsets[0]
    return found


def lost_support(unit: Source, project: Project, findings: list[Finding]) -> Iterator[Finding]:
    """What a ported file no longer finds: after a move, a merge, or a commit that left the support file out."""
    support = project.support
    for path, offset in unit.derived(files_in_use, project).items():
        name = os.path.basename(path)
        edits, needs = _redirected(unit, project, path) if isinstance(unit, CUnit) else ([], [])
        lacking = _names_used(unit, name) - project.shared(_names_offered, path)
        needs += [section for word in sorted(lacking) for section in support.sections.defining(word, name)]
        is_missing = not os.path.lexists(path)
        if is_missing:
            needs += support.recorded_needs(path)
        if edits or needs or is_missing:
            state = "is where its support code lies" if edits else "is missing" if is_missing else "lacks what it uses"
            yield SUPPORT_LOST.at(
                unit, offset, f"{path_from(unit.path, path)} {state}", edits, needs=dict.fromkeys(needs)
            )
        asked_for = [*needs, *(need for finding in findings for need in finding.needs)]
        if is_missing and (problem := _beyond_restoring(unit, project, path, lacking, asked_for)):
            message = f"{name} is missing, and {problem}; restore the file from where the port was made"
            yield SUPPORT_LOST.at(unit, offset, message, severity=Severity.REVIEW)


def _names_used(unit: Source, support_name: str) -> set[str]:
    if unit.language is Language.FORTRAN and support_name.endswith(".f90"):
        return {name.lower() for name in re.findall(_FORTRAN_USE, unit.text)}
    return porters_names_in(unit.seen_code if isinstance(unit, CUnit) else unit.text)


def _names_offered(project: Project, path: str) -> set[str]:
    return porters_names_in(project.support.text_of(path) or project.support.sections.frame(os.path.basename(path)))


def _redirected(unit: CUnit, project: Project, path: str) -> tuple[list[Edit], list[str]]:
    """Points the file's includes at `path`, and brings along what the support file at their old place held."""
    support, name = project.support, os.path.basename(path)
    includes = support.includes_of(unit, name)
    named = support.named_in(unit, name)
    if path in named:
        return [], []
    # A bare name that leads nowhere from here is the user's own doing, and is found on the include path.
    is_on_include_path = all(each.header == name for each in includes) and os.path.exists(path)
    if is_on_include_path and not support.is_installed(unit):
        return [], []
    needs = []
    for text in filter(None, map(support.text_of, named)):
        try:
            needs += Contents(text, name, support.sections).needs
        except ValueError:
            continue  # the names that the file uses still bring their sections
    return [Edit(*each.span, path_from(unit.path, path)) for each in includes], needs


def _beyond_restoring(unit: Source, project: Project, path: str, lacking: set[str], needs: list[str]) -> str:
    if path in project.records.needs:
        return ""
    if not isinstance(unit, CUnit):
        is_named_by_a_build = unit.language is not Language.FORTRAN and path.endswith((".h", ".f90"))
        return "" if is_named_by_a_build else "no record says what it held"
    sections = project.support.sections
    own = porters_names_in(" ".join(needs)) | {macro.name for macro in unit.macros}
    unknown = (word for word in lacking - own if not any(sections.defining(word, each) for each in sections.file_names))
    called = [site.name for site in unit.uses(set(unknown)) if site.name.isupper() or unit.call_at(site)]
    return f"porter cannot write {called[0]} again" if called else ""
