"""The type of one expression or declared name. Where clang has had to guess, there is no answer."""

import os
from typing import Any

from porter.frontends.c.clang import cursors
from porter.frontends.c.clang.cursors import Cursor, kind, type_kind
from porter.frontends.c.clang.parsing import MISSING
from porter.frontends.c.clang.symbols import FUNCTIONS
from porter.frontends.c.syntax.scalars import SIZES
from porter.ir.source import Span

_LEADS_TO = {
    "POINTER": "get_pointee",
    "CONSTANTARRAY": "get_array_element_type",
    "INCOMPLETEARRAY": "get_array_element_type",
}
_MOST_ALIASES = 50


def type_of(declaration: Cursor, span: Span) -> tuple[str, int, bool] | None:
    """Its name, the pointers that lead to it, and whether the project declares it. `declaration` holds the span."""
    cursor = _cursor_for(declaration, span)
    if cursor is None or not _is_sound(cursor):
        return None
    found, depth = cursor.type.get_canonical(), 0
    if type_kind(found).endswith("REFERENCE"):
        found = found.get_pointee()
    while step := _LEADS_TO.get(type_kind(found)):
        found, depth = getattr(found, step)(), depth + 1
    name = cursors.type_spelling(found).partition("<")[0].removeprefix("const ").removeprefix("volatile ")
    if name in SIZES or name == "void":
        return name, depth, False
    if type_kind(found) not in ("RECORD", "ENUM"):
        return None
    file = cursors.file_name(cursors.position(found.get_declaration().location)[0])
    return name, depth, os.path.dirname(os.fsdecode(file)) != os.path.dirname(MISSING)


def _cursor_for(cursor: Cursor, span: Span) -> Cursor | None:
    """The innermost, since the conversions that clang adds have the span of what they convert."""
    found = None
    while True:
        is_declared_there = kind(cursor).endswith("_DECL") and cursors.written_offset(cursor.location) == span.start
        if is_declared_there or (cursors.is_expression(cursor) and _span(cursor) == span):
            found = cursor
        around = (each for each in cursors.children(cursor) if _span(each).start <= span.start < _span(each).end)
        inner = [each for each in around if _span(each).end >= span.end]
        if not inner:
            return found
        cursor = inner[-1]


def _span(cursor: Cursor) -> Span:
    extent = cursors.extent(cursor)
    return Span(cursors.written_offset(extent.start), cursors.written_offset(extent.end))


def _is_sound(cursor: Cursor) -> bool:
    """False where a type that clang does not know has become `int`."""
    followed = set()
    for each in (pending := [cursor]):
        declaration = cursors.referenced(each)
        if (declaration and cursors.is_invalid(declaration)) or not _has_sound_aliases(each.type):
            return False
        pending += cursors.children(each)
        if declaration and _is_deduced(declaration) and declaration.hash not in followed:
            followed.add(declaration.hash)
            pending.append(declaration)
    return True


def _is_deduced(declaration: Cursor) -> bool:
    written = declaration.result_type if kind(declaration) in FUNCTIONS else declaration.type
    return type_kind(written.get_pointee() if type_kind(written).endswith("REFERENCE") else written) == "AUTO"


def _has_sound_aliases(clang_type: Any) -> bool:
    for _ in range(_MOST_ALIASES):
        if step := _LEADS_TO.get(type_kind(clang_type)):
            clang_type = getattr(clang_type, step)()
            continue
        declaration = clang_type.get_declaration()
        if kind(declaration) not in ("TYPEDEF_DECL", "TYPE_ALIAS_DECL"):
            return True
        if cursors.is_invalid(declaration):
            return False
        clang_type = declaration.underlying_typedef_type
    return False
