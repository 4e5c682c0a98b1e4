"""Writes the support files: adds what the tree needs, and refreshes what the user has not edited."""

import os
from collections.abc import Iterator

from porter.engine.examined import Examined
from porter.engine.lasting import with_lasting_points
from porter.engine.own_rules import SUPPORT, SUPPORT_EDITED, SUPPORT_REFRESHED, UNREADABLE
from porter.engine.selection import Selection
from porter.errors import UnreadableError
from porter.frontends.reading import read_unit
from porter.ir.findings import Edit, Finding, Severity
from porter.ir.source import Language, Source
from porter.paths import lies_in
from porter.project.support.contents import Contents, Part, holds_line
from porter.project.support.sections import porters_names_in
from porter.vendors.project import Project


def support_files(project: Project, files: list[Examined], selection: Selection) -> Iterator[Examined]:
    needs_by_path: dict[str, set[str]] = {}
    for path, needs in (each for file in files for each in file.support):
        needs_by_path.setdefault(path, set()).update(needs)
    # Only the builds' support files name a script, such as the stand-in for nvcc.
    folders = {os.path.dirname(path) for path in needs_by_path if not path.endswith((".h", ".f90"))}
    for path in project.records.needs:
        if os.path.dirname(path) in folders and path.endswith(".sh") and project.support.owns(path):
            lost = [] if os.path.lexists(path) else project.support.recorded_needs(path)
            needs_by_path.setdefault(path, set()).update(lost)
    for path, needs_here in sorted(needs_by_path.items()):
        try:
            yield _support_file(path, sorted(needs_here), project, selection)
        except UnreadableError as error:
            source = Source(path, "", Language.DOCUMENT)
            yield Examined(path, [UNREADABLE.at(source, 0, f"cannot be analysed: {error}")], [])


def _support_file(path: str, needs: list[str], project: Project, selection: Selection) -> Examined:
    name, sections = os.path.basename(path), project.support.sections
    is_new = not os.path.lexists(path)
    on_disk = Source(path, "", Language.DOCUMENT) if is_new else read_unit(path, Language.DOCUMENT)
    source = Source(
        path, sections.frame(name) if is_new else on_disk.text[on_disk.start :].replace("\r\n", "\n"), Language.DOCUMENT
    )
    try:
        contents = Contents(source.text, name, sections)
        parts = [contents.frame, *contents.parts.values()]
        outdated = {part.name for part in parts if part.is_outdated and not part.is_edited}
        may_refresh = selection.filter([SUPPORT_REFRESHED.at(source, 0, "")], source) and not _is_newer(path, project)
        held_back = _keeping_names(source, contents, needs, outdated, project) if may_refresh else outdated
        added = [need for need in needs if not _holds(contents, need)]
        text = contents.rebuilt(needs, held_back)
    except ValueError as error:
        message = f"porter cannot add to this file, since {error}; mend that, or delete the file and apply again"
        return Examined(path, [SUPPORT.at(source, 0, message, severity=Severity.MANUAL)] if needs else [], [])

    findings = []
    edits = [Edit(on_disk.start, len(on_disk.text), text)]
    if added or is_new:
        names = dict.fromkeys(need.partition(":")[0] for need in added)
        findings.append(SUPPORT.at(source, 0, f"support code for {', '.join(names) or 'the port'}", edits, needs=added))
    if refreshed := sorted(outdated - held_back):
        findings.append(SUPPORT_REFRESHED.at(source, 0, f"this porter's text for {', '.join(refreshed)}", edits))
    kept = [_kept(source, part) for part in parts if part.is_edited or (may_refresh and part.name in held_back)]
    examined = Examined(path, kept, [], None if is_new else hash(on_disk.text))
    examined = with_lasting_points(examined, on_disk, project, lambda found: selection.filter(found, source))
    return examined._replace(findings=findings + [each for each in examined.findings if each in kept])


def _holds(contents: Contents, need: str) -> bool:
    name, _, line = need.partition(":")
    return name in contents.parts and (not line or holds_line(contents.parts[name].text, line))


def _kept(source: Source, part: Part) -> Finding:
    what = "the text around the sections" if part.name == os.path.basename(source.path) else f"section {part.name}"
    if not part.is_outdated:
        return SUPPORT_EDITED.at(source, part.offset, f"{what} was edited, and is kept", severity=Severity.NOTE)
    cause = "was edited" if part.is_edited else "has a name that the tree uses and newer text lacks"
    return SUPPORT_EDITED.at(source, part.offset, f"{what} {cause}, so it is kept, though this porter has newer text")


def _is_newer(path: str, project: Project) -> bool:
    """Whether a later porter than this one has been at work, whose fixes must stay."""
    record = project.records.governing(path)
    return bool(record and record.is_from_newer_porter)


def _keeping_names(
    source: Source, contents: Contents, needs: list[str], outdated: set[str], project: Project
) -> set[str]:
    """Makes sure that a refresh loses no name that the tree uses: by adding to `needs` the section that has it now,
    or else by holding the old text back. Returns the parts to hold back."""
    if not outdated:
        return set()
    sections, name = project.support.sections, os.path.basename(source.path)
    lost = porters_names_in(source.text) - porters_names_in(contents.rebuilt(needs))
    if lost and project.tree.whole and lies_in(source.path, project.root):
        users = project.units(Language.C, Language.FORTRAN, Language.CMAKE, Language.MAKE)
        lost = {word for unit in users for word in lost if word in unit.text and word in unit.words}
    needs += [section for word in sorted(lost) for section in sections.defining(word, name)]
    gone = {word for word in lost if not sections.defining(word, name)}
    held_back = {part.name for part in contents.parts.values() if not gone.isdisjoint(porters_names_in(part.text))}
    if gone.difference(*(porters_names_in(part.text) for part in contents.parts.values())):
        held_back.add(contents.frame.name)
    return held_back & outdated
