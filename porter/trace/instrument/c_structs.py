"""Which members of a C or C++ struct the recording calls may name."""

import re
from collections.abc import Iterator

from porter.analysis.places import Place, Step
from porter.frontends.c.syntax.nodes import Declared, Entity, Form, WrittenType
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.program import Shape, Symbol, Type
from porter.ir.source import Language
from porter.offload.reading.base import Reader
from porter.vendors.types import types_in

_DEEPEST = 3


def fields_of(place: Place, kind: Type, offset: int, reader: Reader, depth: int = 0) -> Iterator[Place]:
    """The places that hold the numbers of a struct which is written whole."""
    for name in _public_members(kind, offset, reader) if depth < _DEEPEST else ():
        if member := reader.semantics.member(kind, name):
            field = Place(place.root, (*place.steps, Step(name)), member.type)
            if member.type.shape is Shape.RECORD:
                yield from fields_of(field, member.type, offset, reader, depth + 1)
            elif member.type.shape is not Shape.POINTER:
                yield field


def has_address(symbol: Symbol, reader: Reader) -> bool:
    """A bit field has none, nor has a `register` variable."""
    is_own = reader.project.files.get(symbol.path) is Language.C
    unit = reader.project.unit(symbol.path) if is_own else None
    declared = syntax_of(unit).declared_at(symbol.offset) if isinstance(unit, CUnit) else None
    if not declared or (symbol.type.shape is not Shape.SCALAR):
        return True
    is_bit_field = not declared.is_element and re.compile(r"\s*:").match(declared.code, declared.site.end)
    return not is_bit_field and "register" not in declared.specifiers


def _public_members(kind: Type, offset: int, reader: Reader) -> Iterator[str]:
    assert isinstance(reader.unit, CUnit)
    *qualifiers, name = re.sub(r"\b(?:const|volatile|struct|class)\b|<.*|[&\s]", "", kind.spelling).split("::")
    written, place = WrittenType(name, qualifiers=tuple(qualifiers)), syntax_of(reader.unit).node_at(offset)
    records = [each.record for each in types_in(reader.unit, reader.project).named(written, place) if each]
    record = records[0] if len(records) == 1 else None
    if not (record and record.body):
        return
    keywords = re.findall(r"\b(?:struct|class|union)\b", record.code[record.start : record.body.start])
    is_public = keywords[-1:] == ["struct"]
    for statement in record.body.statements if "union" not in keywords else ():
        if statement.kind is Form.LABEL:
            is_public = statement.text.startswith("public")
        elif is_public:
            yield from (each.name for each in statement.declared if _is_data(each))


def _is_data(member: Declared) -> bool:
    return member.kind is Entity.VARIABLE and "static" not in member.specifiers
