"""Edits inside a statement that keep its lines within the form's limit."""

import re

from porter.frontends.fortran.unit import FortranUnit, Use
from porter.ir.findings import Edit
from porter.ir.source import Span


def replaced(unit: FortranUnit, start: int, end: int, text: str) -> Edit:
    """Replaces a name or a string, on a continuation line if its line would pass the form's limit."""
    line = unit.line_at(start)
    code = unit.text[slice(*line)].rstrip() if unit.form.fixed else unit.joined[slice(*line)].rstrip(" \t\r\n\0") + " &"
    if len(code) + len(text) - (end - start) <= unit.form.width or len(text) <= end - start:
        return Edit(start, end, text)
    if not unit.form.fixed:
        return Edit(start, end, f"&\n  {text}")
    # What follows keeps its columns, since a card may have a sequence number from column 73 on.
    return Edit(start, end, f"\n     &{text}\n" + "     &".ljust(end - line.start))


def removed(unit: FortranUnit, span: Span) -> Edit:
    """Takes text out of a statement. Continuation marks and comments within it stay, and so do a card's columns."""
    text, code = unit.text[slice(*span)], unit.joined[slice(*span)]
    has_sequence_field = unit.form.fixed and len(unit.text[slice(*unit.line_at(span.start))].rstrip()) > unit.form.width
    if "\n" not in text:
        return Edit(*span, " " * len(text) if has_sequence_field else "")
    kept = (old if new in "\0 \t" else " " for old, new in zip(text, code, strict=True))
    return Edit(*span, "".join(kept))


def module_name_in(unit: FortranUnit, use: Use) -> Span:
    """Where a `use` statement names its module. The name may go on in a continuation line."""
    start = use.statement.start + len("use")
    match = re.compile("\0*".join(map(re.escape, use.module))).search(unit.joined, start, use.statement.end)
    return Span(*match.span()) if match else Span(start, use.statement.end)
