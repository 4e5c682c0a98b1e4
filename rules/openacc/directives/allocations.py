"""`allocate` and `deallocate` of what `declare create` names."""

import re
from collections.abc import Iterator

from porter.frontends.fortran.fragment import Fragment
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.pragmas import Kind, Line
from porter.ir.source import Language, words_in
from porter.offload.fortran.allocations import action_of, declared_names
from porter.offload.fortran.writing import hidden_from_openacc
from porter.vendors.project import Project

TRIGGERS = {"allocate", "deallocate", "move_alloc", "allocatable", "use"}
LANGUAGES = {Language.FORTRAN}

ALLOCATION = Rule(
    "ACC130",
    "declared-allocation",
    Severity.AUTOMATIC,
    why="For a variable in `declare create`, OpenACC's `allocate` also allocates on the device. OpenMP's does not.",
    before="module m\nreal, allocatable :: a(:)\n!$acc declare create(a)\ncontains\n"
    "subroutine s\nallocate(a(9))\nend subroutine\nend module",
    after="!$omp target enter data map(alloc: a)",
    by_hand="Where `move_alloc` or an assignment allocates it, write `target enter data map(alloc: ...)` afterwards.",
    example_file="example.f90",
)

_WHOLE_ASSIGNMENT = re.compile(r"(\w+)\s*=(?!>)\s*(\[.*,\s*\1\b|\[\s*\1\b|\(/\s*\1\b|pack\s*\()?")
_ALLOCATING = re.compile(r"(allocate|deallocate|call\s*move_alloc)\s*\((.*)\)")


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    declared = project.shared(declared_names)
    if unit.words.isdisjoint(declared):
        return
    yield from _allocating_assignments(unit, project)
    for statement in (each for each in unit.statements if "alloc" in each.code):
        action = action_of(statement, unit)
        if not (match := _ALLOCATING.fullmatch(action.code)):
            continue
        objects = action.part(*match.span(2)).split("::")[-1:]
        names = ", ".join(_declared_among(objects[0].split() if objects else [], unit, project))
        if not names:
            continue
        if match[1].startswith("call"):
            message = f"the device's copy of `{names}` does not follow `move_alloc`; map it anew after the call"
            yield ALLOCATION.at(unit, action.span.start, message, severity=Severity.REVIEW, subject="acc declare")
            continue
        is_new = match[1] == "allocate"
        directive = f"target enter data map(alloc: {names})" if is_new else f"target exit data map(delete: {names})"
        if _stands_beside(directive, action, unit):
            continue
        lines = hidden_from_openacc([Line(Kind.DIRECTIVE, f"omp {directive}")], unit, project)
        edits = unit.derived(FortranPragmas).around(action.span, [] if is_new else lines, lines if is_new else [])
        message = f"`{names}` is {match[1]}d on the device too, as `acc declare` asks"
        yield ALLOCATION.at(unit, action.span.start, message, edits, subject="acc declare")


def _allocating_assignments(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    """Those to an array that no `allocate` names, or that grow or pack it."""
    from porter.frontends.fortran.semantics import fortran_semantics

    for action in (action_of(each, unit) for each in unit.statements if "=" in each.code):
        match = _WHOLE_ASSIGNMENT.match(action.code)
        if not match or match[1] not in project.shared(declared_names):
            continue
        if match[2] or match[1] not in project.shared(_names_in_allocations):
            symbol = fortran_semantics(unit, project).table_at(action.span.start).lookup(match[1])
            names = _declared_among([action.part(*match.span(1))], unit, project)
            for name in names if symbol and "allocatable" in symbol.attributes else ():
                message = f"if this assignment allocates `{name}`, the device's copy does not follow; map it anew"
                yield ALLOCATION.at(unit, action.span.start, message, severity=Severity.REVIEW, subject="acc declare")


def _names_in_allocations(project: Project) -> set[str]:
    declared = project.shared(declared_names)
    units = (unit for unit in project.fortran_saying("alloc") if not unit.words.isdisjoint(declared))
    actions = (action_of(each, unit) for unit in units for each in unit.statements if "alloc" in each.code)
    return {word for action in actions if _ALLOCATING.fullmatch(action.code) for word in words_in(action.code)}


def _declared_among(objects: list[Fragment], unit: FortranUnit, project: Project) -> Iterator[str]:
    from porter.frontends.fortran.semantics import fortran_semantics

    for each in objects:
        name = re.match(r"\w+", each.code)
        if not name or name[0] not in project.shared(declared_names) or next(each.outside_brackets("[%=]"), None):
            continue
        owner = fortran_semantics(unit, project).table_at(each.span.start).owner_of(name[0])
        for path, offset in project.shared(declared_names).get(owner[1], ()) if owner else ():
            other = fortran_semantics(project.unit(path), project).table_at(offset).owner_of(owner[1])  # type: ignore[index]
            if (
                owner
                and other
                and (other[0].unit.path, other[0].scope.span) == (owner[0].unit.path, owner[0].scope.span)
            ):
                yield unit.spelling(*each.part(0, name.end()).span)
                break


def _stands_beside(directive: str, action: Fragment, unit: FortranUnit) -> bool:
    """Whether an earlier run has written it, and kept the `declare`."""
    index = unit.statement_index(action.span.start + 1)
    start = unit.statements[index - 2].end if index > 1 else 0
    end = unit.statements[index].start if index < len(unit.statements) else len(unit.text)
    between = re.sub(r"[!c*]\$omp|[\s&]", "", unit.lower_text[start:end])
    return directive.lower().replace(" ", "") in between
