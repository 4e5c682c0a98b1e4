"""The one analysis of which `scan`, `diff`, `apply` and `check` are views."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from porter.discovery import discover
from porter.engine.edits import settle
from porter.engine.own_rules import FAILURE, SUPPORT, UNREADABLE, UNTRUSTED
from porter.engine.selection import Selection
from porter.errors import PorterError, UnreadableError
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Fact, Finding, Severity
from porter.ir.source import Language, Source
from porter.packs.pack import MANIFEST, Pack
from porter.paths import spelled
from porter.project.support import END_OF_SECTIONS
from porter.project.workers import map_files
from porter.settings import Settings
from porter.vendors.project import Project

_SOURCES = (Language.C, Language.FORTRAN)
_ONLY_CLUES = (Language.DOCUMENT, Language.PYTHON)

Progress = Callable[[int, int], None]  # files done, files in all
PackChoice = Callable[[Source, Project], list[Pack]]  # the packs to run on a file


class Examined(NamedTuple):
    path: str
    findings: list[Finding]
    facts: list[Fact]
    fingerprint: int | None = None  # of the text that the edits refer to; None if the file is new or unread
    lines: int = 0


class Analysis(NamedTuple):
    project: Project
    files: list[Examined]

    @property
    def findings(self) -> list[Finding]:
        return [finding for file in self.files for finding in file.findings]

    @property
    def facts(self) -> list[Fact]:
        return [fact for file in self.files for fact in file.facts]


def analyse(
    paths: list[str],
    settings: Settings,
    progress: Progress = lambda done, total: None,
    packs_for: PackChoice = lambda unit, project: project.packs.all,
) -> Analysis:
    """Sources come first, so that the rules for build files know what became of them."""
    project = Project(discover(paths, settings), settings)
    selection = Selection(settings, project.packs)
    files = [_failed(folder, UnreadableError(cause)) for folder, cause in project.unlisted.items()]
    files += _untrusted_packs(project, selection)
    if problem := project.compile_commands.problem:
        database = Source(project.compile_commands.path, "", Language.DOCUMENT)
        finding = UNREADABLE.at(database, 0, f"passed over: {problem}", severity=Severity.NOTE)
        files.append(Examined(database.path, [finding], []))

    def examine_all(batch: list[str]) -> None:
        for file in map_files(lambda path: _examine(path, project, selection, packs_for), batch, settings.jobs):
            files.append(file)
            progress(len(files), len(project.files))

    progress(0, len(project.files))
    _ = project.index  # built here, so that workers inherit it
    examine_all(project.paths(*_SOURCES))
    files += list(_support_files(project, files))
    project.source_findings = [finding for file in files for finding in file.findings]
    sources_done = len(files)
    examine_all([path for path, language in project.files.items() if language not in _SOURCES])
    files += list(_support_files(project, files[sources_done:]))
    return Analysis(project, sorted(files, key=lambda file: file.path))


def _examine(path: str, project: Project, selection: Selection, packs_for: PackChoice) -> Examined:
    try:
        unit = project.unit(path)
        findings, facts, giving_way = [], [], set()
        for pack in packs_for(unit, project):
            checks = pack.checks_for(unit)
            for check in checks:
                for result in check.run(unit, project):
                    if isinstance(result, Fact):
                        facts.append(result)
                    elif finding := _with_support(result, unit, project):
                        findings.append(finding)
            if checks:
                giving_way |= {code for code, rule in pack.rules.items() if rule.gives_way}
        findings = settle(selection.filter(findings, unit), giving_way)
        unit.free_syntax_trees()
        return Examined(path, findings, facts, hash(unit.text), unit.text.count("\n"))
    except UnreadableError as error:
        return Examined(path, [], []) if project.files[path] in _ONLY_CLUES else _failed(path, error, project)
    except PorterError:
        raise
    except Exception as error:
        if os.environ.get("PORTER_DEBUG"):
            raise
        message = f"porter failed on this file and leaves it as it is: {error!r}"
        return Examined(path, [FAILURE.at(Source(path, "", Language.C), 0, message)], [])


def _untrusted_packs(project: Project, selection: Selection) -> Iterator[Examined]:
    for pack in project.packs.all:
        if pack.package is None and pack.rule_files:
            manifest = Source(spelled(os.path.join(pack.folder, MANIFEST)), "", Language.DOCUMENT)
            finding = UNTRUSTED.at(manifest, 0, "this pack's Python was not run; --trust-packs allows it")
            yield Examined(manifest.path, selection.filter([finding], manifest), [])


def _failed(path: str, error: UnreadableError, project: Project | None = None) -> Examined:
    source = project.unit(path) if project and error.offset else Source(path, "", Language.C)
    return Examined(path, [UNREADABLE.at(source, error.offset, f"cannot be analysed: {error}")], [])


def _with_support(finding: Finding, unit: Source, project: Project) -> Finding | None:
    """The finding with the `#include` that it needs; None if all that it asks for is in place."""
    if not finding.needs:
        return finding
    if isinstance(unit, CUnit):
        finding = finding._replace(edits=(*finding.edits, *project.support.include_edits(unit, finding.needs)))
    is_done = not finding.edits and all(map(project.support.provides, finding.needs))
    return None if is_done and finding.severity is Severity.AUTOMATIC else finding


def _support_files(project: Project, files: list[Examined]) -> Iterator[Examined]:
    needs_by_path: dict[str, list[str]] = {}
    for need in sorted({need for file in files for finding in file.findings for need in finding.needs}):
        needs_by_path.setdefault(project.support.path_for(need), []).append(need)
    for path, needs in needs_by_path.items():
        is_new = not os.path.lexists(path)
        try:
            source = Source(path, project.support.frame(path), Language.C) if is_new else project.unit(path)
        except UnreadableError as error:
            yield _failed(path, error)
            continue
        text = project.support.extended(source.text, needs)
        if text is None:
            message = f"the port needs this file's name; rename the file, or restore its '{END_OF_SECTIONS}' line"
            yield Examined(path, [SUPPORT.at(source, 0, message, severity=Severity.MANUAL)], [])
        elif text != source.text:
            sections = dict.fromkeys(need.partition(":")[0] for need in needs)
            edit = Edit(0, 0 if is_new else len(source.text), text)
            finding = SUPPORT.at(source, 0, f"support code for {', '.join(sections)}", [edit], needs=needs)
            yield Examined(path, [finding], [], None if is_new else hash(source.text))
