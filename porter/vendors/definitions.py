"""Looks up a project's simple definitions: type aliases and integer constants."""

import re
from collections.abc import Iterable

from porter.frontends.c.conditions import value_of
from porter.frontends.c.unit import CUnit
from porter.vendors.project import Project

_DEEPEST = 8
_DEFINITIONS = (
    r"define[ \t]+(?P<name>\w+)[ \t]+(?P<text>\S.{0,200})",
    r"typedef\s+(?P<text>\w[\w :]{0,80}?)\s+(?P<name>\w+)\s*;",
    r"using\s+(?P<name>\w+)\s*=(?P<text>[^;]{1,200});",
    r"const(?:expr)?\s+(?:\w+\s+){0,4}(?P<name>\w+)\s*=(?P<text>[^;]{1,200});",
)
_SCALAR_SIZES = {
    1: "bool char int8_t uint8_t",
    2: "short int16_t uint16_t half __half __nv_bfloat16",
    4: "int unsigned float int32_t uint32_t uint half2 __half2",
    8: "long double size_t int64_t uint64_t cuComplex cuFloatComplex cufftComplex",
    16: "cuDoubleComplex cufftDoubleComplex",
}
_SIZES = {name: size for size, names in _SCALAR_SIZES.items() for name in names.split()}
COMPLEX_TYPE = r"(?:cu|hip)(?:fft)?(?:Float|Double)?Complex"
VECTOR_TYPE = r"u?(char|short|int|long|longlong|float|double)([1-4])"


def definitions_of(name: str, unit: CUnit, project: Project) -> set[str]:
    """What a name stands for, in the file or in those that it includes: one text for each definition."""
    return unit.derived(_visible_definitions, name, project)


def _visible_definitions(unit: CUnit, name: str, project: Project) -> set[str]:
    def found_in(paths: Iterable[str]) -> set[str]:
        return {text for table in project.digests(paths, _definitions_in) for text in table.get(name, ())}

    return found_in([unit.path] * (name in unit.words)) or found_in(project.index.visible_from(unit))


def _definitions_in(unit: CUnit) -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for match in (match for pattern in _DEFINITIONS for match in re.finditer(pattern, unit.code)):
        table.setdefault(match["name"], set()).add(match["text"].strip())
    return table


def underlying_types(name: str, unit: CUnit, project: Project, depth: int = 0) -> set[str]:
    """What an alias comes to in the end; the name itself if it is none."""
    is_built_in = name in _SIZES or re.fullmatch(VECTOR_TYPE, name)
    aliases = (
        set() if is_built_in or depth > _DEEPEST or not name.isidentifier() else definitions_of(name, unit, project)
    )
    return {each for alias in aliases for each in underlying_types(alias, unit, project, depth + 1)} or {name}


def size_of(type_name: str, unit: CUnit, project: Project) -> int | None:
    sizes = set()
    for name in underlying_types(type_name.strip(), unit, project):
        if vector := re.fullmatch(VECTOR_TYPE, name):
            sizes.add(_SIZES.get(vector[1], 8) * int(vector[2]))
        else:
            words = [word for word in name.split() if word != "int"] or ["int"]
            sizes.add(8 if "*" in name else _SIZES.get(words[-1], 0))
    return (sizes.pop() or None) if len(sizes) == 1 else None


def constant_value(expression: str, unit: CUnit, project: Project, depth: int = 0) -> int | None:
    """The value of an integer expression, if the project's constants settle it."""

    def lookup(name: str) -> int | None:
        texts = definitions_of(name, unit, project) if depth < _DEEPEST else set()
        return constant_value(min(texts), unit, project, depth + 1) if len(texts) == 1 else None

    sized = re.sub(r"sizeof\s*\(([^()]*)\)", lambda match: str(size_of(match[1], unit, project) or "?"), expression)
    return value_of(sized, lookup)
