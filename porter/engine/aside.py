"""Turns the findings in what the user will not build into one note for each part."""

from porter.configuration.parts import Part
from porter.engine.examined import Examined
from porter.engine.own_rules import NOT_ANALYSED, SET_ASIDE
from porter.ir.findings import Fact, Finding, Severity
from porter.ir.source import Language, Source
from porter.vendors.project import Project


def with_parts_set_aside(file: Examined, unit: Source, project: Project) -> Examined:
    findings = [each for each in file.findings if each.rule not in NOT_ANALYSED]
    is_lone_source = not project.is_whole and unit.language in (Language.C, Language.FORTRAN)
    if is_lone_source or all(each.severity is Severity.NOTE for each in findings):
        return file
    from porter.configuration.scope import set_aside  # the hook seldom needs it

    parts = set_aside(unit, findings, project)
    return _without(file, parts, project, is_whole_file=[*map(len, parts.values())] == [len(findings)])


def with_unread_set_aside(file: Examined, project: Project) -> Examined:
    """A file that cannot be read does not count against a build that leaves it out."""
    if not project.is_whole or not any(each.rule in NOT_ANALYSED for each in file.findings):
        return file
    from porter.configuration.scope import never_compiled

    part = never_compiled(file.path, project)
    return _without(file, {part: file.findings}, project, is_whole_file=True) if part else file


def _without(file: Examined, parts: dict[Part, list[Finding]], project: Project, is_whole_file: bool) -> Examined:
    gone = {id(each) for dropped in parts.values() for each in dropped}
    findings, facts = [each for each in file.findings if id(each) not in gone], list(file.facts)
    for part, dropped in parts.items():
        note = _note(part, dropped, project, is_whole_file)
        findings.append(note)
        facts.append(Fact(f"aside:{part.reason.value}", note.subject, file.path, note.line, part.switch))
    return file._replace(findings=findings, facts=facts)


def _note(part: Part, dropped: list[Finding], project: Project, is_whole_file: bool) -> Finding:
    first = max(dropped, key=lambda each: each.severity is Severity.MANUAL)
    name = part.name.removeprefix(project.root + "/")
    how = f", built with {part.switch}" if part.switch else ""
    message = f"{part.reason.value}{how}: `--enable {name}` brings in {first.rule} here"
    if len(dropped) > 1:
        message += f" and {len(dropped) - 1:,} more"
    note = Finding(SET_ASIDE.code, SET_ASIDE.severity, first.path, first.line, first.column, message, subject=name)
    edits = tuple(edit for each in dropped for edit in each.edits if not edit.only_keeps)
    if edits and not is_whole_file:  # the rest of the file is ported, and may lean on them
        note = note._replace(edits=edits, needs=tuple(need for each in dropped for need in each.needs))
    return note
