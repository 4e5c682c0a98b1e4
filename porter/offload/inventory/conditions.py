"""Whether an `if` clause that two directives share has the same outcome at both."""

import re
from collections.abc import Iterator

from porter.analysis.usage import usage_of
from porter.errors import UnreadableError
from porter.ir.source import words_in
from porter.offload.inventory.aliases import Alias, aliases_of
from porter.offload.inventory.calls import files_like
from porter.offload.inventory.order import Place, may_run_between
from porter.offload.reading.base import Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

_OUTPUT = re.compile(r"\b(?:print\b|write\s*\()[^;]*$")  # to the front end, these may change what they name


def has_same_outcome(project: Project, condition: str, earlier: Place, later: Place) -> bool:
    """Get it through `project.shared`. It errs towards no."""
    reader = reader_of(project.unit(later.path), project)
    try:
        return all(_keeps_its_value(reader.key(name), earlier, later, project) for name in words_in(condition))
    except UnreadableError:
        return False


def _keeps_its_value(name: str, earlier: Place, later: Place, project: Project) -> bool:
    first, second = (
        Alias(reader_of(project.unit(path), project), offset, (name,)) for path, offset in (earlier, later)
    )
    procedure = second.reader.heading_at(later.offset)
    if procedure and earlier.path == later.path and procedure.span.holds(earlier.offset):
        start = min(earlier.offset, later.offset)
        if any(start <= offset < procedure.span.end for offset in project.shared(_changes_in, later.path, name)):
            return False
        if second.is_local:
            return True
    elif _sources_of(first) != _sources_of(second):
        return False
    changes = (change for alias in {*aliases_of(first), *aliases_of(second)} for change in _changes_of(alias))
    return not any(may_run_between(each, earlier, later, project) for each in changes)


def _sources_of(alias: Alias) -> set[object]:
    """The variables that a name stands for, once parameters are followed to their arguments."""
    found = (each for each in aliases_of(alias) if not each.is_parameter)
    return {(each.path, each.reader.heading_at(each.offset) if each.is_local else None) for each in found}


def _changes_of(alias: Alias) -> Iterator[Place]:
    """Those in the alias's procedure, and of a global or a member in any other."""
    name, home = alias.path[-1], alias.reader
    own = home.heading_at(alias.offset)
    for path in files_like(home.unit.path, [name], home.project):
        reader = reader_of(home.project.unit(path), home.project)
        for offset in home.project.shared(_changes_in, path, name):
            is_own = path == home.unit.path and reader.heading_at(offset) == own
            if is_own or _is_shared_at(offset, name, reader):
                yield Place(path, offset)


def _is_shared_at(offset: int, name: str, reader: Reader) -> bool:
    """Outside procedures a variable only gets its initial value."""
    return reader.heading_at(offset) is not None and Alias(reader, offset, (name,)).is_shared


def _changes_in(project: Project, path: str, name: str) -> set[int]:
    """Where a file assigns a variable, reads it in, or hands it to a procedure that may set it."""
    reader = reader_of(project.unit(path), project)
    found = {offset for offset, _ in reader.assignments_to(name)}
    semantics, code = reader.semantics, reader.unit.code
    for body in filter(None, {semantics.procedure_at(site.start) for site in reader.unit.sites({name})}):
        writes = (each.span for each in usage_of(semantics.statements_in(body), semantics).accesses if each.mode.writes)
        found.update(start for start, end in writes if re.search(rf"\b{name}\s*$", code[start:end]))
    return {each for each in found if not _OUTPUT.search(code, reader.unit.line_at(each).start, each)}
