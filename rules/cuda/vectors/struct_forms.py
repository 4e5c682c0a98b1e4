"""What code may do with a vector because CUDA's is a plain struct. HIP's is an alias of a class template."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.syntax.declared_types import Type
from porter.frontends.c.syntax.expected import expected_type
from porter.frontends.c.syntax.nodes import Declared, Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Site, words_in
from porter.vendors.names import seen_by_c, sees_library, uses_cuda
from porter.vendors.project import Project
from porter.vendors.types import types_in, types_in_sight

from ._vector_types import LENGTHS, own_types

VECTOR_STRUCT = Rule(
    "NVCC791",
    "vector-struct",
    Severity.AUTOMATIC,
    why="CUDA's vectors are plain structs. HIP's are not, so they cannot follow `struct`, be declared ahead, be "
    "taken apart by `auto [x, y]`, or be initialised by the names of their members or without inner braces.",
    before="struct Cell { struct float3 centre; };\n__device__ float2 corner() { return {.x = 1, .y = 2}; }",
    after="struct Cell { float3 centre; };\n__device__ float2 corner() { return {1, 2}; }",
)

_MEMBERS = "xyzw"
_SCALARS = {"char", "short", "int", "long", "unsigned", "float", "double", "size_t"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if types_in_sight(unit, project).isdisjoint(LENGTHS):
        return
    found = [*_tags(unit, project)]
    if unit.suffix != ".c":
        found += [*_bindings(unit, project), *_designated(unit, project), *_flat_arrays(unit, project)]
    if found and uses_cuda(unit, project) and sees_library(project, project.index.compiled_with(unit.path), "cuda"):
        yield from found


def _tags(unit: CUnit, project: Project) -> Iterator[Finding]:
    for tag in re.finditer(r"struct(?<!\wstruct)\s+(\w+)", unit.seen_code):
        if tag[1] not in LENGTHS:
            continue
        keyword, site = tag.start(), Site(*tag.span(1), tag[1])
        following = lexer.character_after(unit.code, site.end)
        message = f"HIP's {site.name} is no struct"
        if following in "{:" or _needs_its_tag(site.name, unit, project):
            continue
        if following == ";" and not unit.directive_at(site.start):
            yield from _declared_ahead(unit, keyword, site)
        else:
            yield VECTOR_STRUCT.at(unit, keyword, message, [Edit(keyword, site.start, "")], subject=site.name)


def _needs_its_tag(name: str, unit: CUnit, project: Project) -> bool:
    """Whether it may be the project's own struct: beside its definition, or in C where that has no typedef."""
    own = [each for each in own_types(project, frozenset({name})) if each.path in project.index.visible_from(unit)]
    is_for_own = any(each.path == unit.path or not each.is_stand_in for each in own)
    return is_for_own or (len(own) == 1 and seen_by_c(unit, project))


def _declared_ahead(unit: CUnit, keyword: int, site: Site) -> Iterator[Finding]:
    """AMD builds get the type itself in place of the declaration."""
    guard = "#ifndef __HIP_PLATFORM_AMD__"
    end = lexer.skip_space(unit.code, site.end) + 1
    if syntax_of(unit).statement_at(site.start).enclosing(Declared) is None:
        opening = "" if unit.line_at(keyword).start == keyword else "\n"
        closing = "" if unit.line_at(end - 1).end - end <= len(unit.newline) else "\n"
        edits = [
            Edit.insert(keyword, f"{opening}{guard}\n"),
            Edit.insert(end, f"\n#else\n#include <hip/hip_runtime.h>\n#endif{closing}"),
        ]
        yield VECTOR_STRUCT.at(unit, keyword, f"HIP's {site.name} cannot be declared ahead", edits, subject=site.name)


def _bindings(unit: CUnit, project: Project) -> Iterator[Finding]:
    """Unless what is taken apart is known to be something else."""
    for binding in (
        re.finditer(r"auto\s*(?:const\s*)?&{0,2}\s*\[[\w\s,]+\]\s*[=:]\s*", unit.seen_code)
        if "auto" in unit.words
        else ()
    ):
        whole = syntax_of(unit).expression_at(binding.end())
        while whole and isinstance(whole.parent, Expression) and whole.parent.start == whole.start:
            whole = whole.parent
        types = types_in(unit, project).without_compiler.of(whole) if whole else []
        names = {held.name for each in types for held in (each, *each.elements)}
        is_unknown = not types and not (whole and whole.text.startswith("std::"))
        if not names.isdisjoint(LENGTHS) or (is_unknown and not unit.words.isdisjoint(LENGTHS)):
            message = "porter_hip.h lets HIP's vectors be taken apart"
            yield VECTOR_STRUCT.at(unit, binding.start(), message, needs=["vectors/bindings"], subject="vector")
            return


def _designated(unit: CUnit, project: Project) -> Iterator[Finding]:
    for opening in re.finditer(r"\{\s*\.[xyzw]\s*=", unit.seen_code):
        values = syntax_of(unit).expression_at(opening.start())
        length = (
            _length_of(expected_type(types_in(unit, project), values), 0) if values and values.kind is Op.LIST else 0
        )
        parts = [each.operands for each in values.arguments] if values and length else []
        if not parts or any(len(each) != 2 or each[0].kind is not Op.DESIGNATOR for each in parts):
            continue
        positions = [_MEMBERS.find(designator.text.lstrip(". ")) for designator, _ in parts]
        if positions != sorted(positions):
            continue  # C, which a C++ compiler does not meet
        skipped = (position - before - 1 for before, position in zip([-1, *positions], positions, strict=False))
        edits = [
            Edit(name.start, value.start, "0, " * count) for (name, value), count in zip(parts, skipped, strict=True)
        ]
        if left_out := length - 1 - positions[-1]:
            edits.append(Edit.insert(parts[-1][1].end, ", 0" * left_out, Rank.FURTHER_ARGUMENTS))
        yield VECTOR_STRUCT.at(
            unit, opening.start(), "HIP's vectors take their members in order", edits, subject="vector"
        )


def _length_of(types: list[Type], depth: int) -> int:
    """Of the vectors that lie this deep in arrays, if all of the types agree."""
    lengths = set()
    for each in types:
        is_own = each.record is not None and each.record.body is not None
        lengths.add(LENGTHS.get(each.name, 0) if each.depth == depth and not is_own else 0)
    return lengths.pop() if len(lengths) == 1 else 0


def _flat_arrays(unit: CUnit, project: Project) -> Iterator[Finding]:
    """`float2 corners[2] = {0, 0, 1, 1}` gets its inner braces."""
    for opening in re.finditer(r"\]\s*=?\s*(\{)\s*[-+]?\.?\d[^,{}]*,", unit.seen_code):
        start = scopes_of(unit).statement_start(opening.start())
        if not words_in(unit.code[start : opening.start()]).isdisjoint(_SCALARS):
            continue
        values = syntax_of(unit).expression_at(opening.start(1))
        array = values.user if values and values.kind is Op.LIST else None
        if not values or not isinstance(array, Declared) or len(array.extents) != 1:
            continue
        length = _length_of(types_in(unit, project).of(array), 1)
        numbers = values.arguments
        if length < 2 or not all(
            each.is_number for number in numbers for each in types_in(unit, project).possible(number)
        ):
            continue
        edits = []
        for first in range(0, len(numbers), length):
            group = numbers[first : first + length]
            edits.append(Edit.insert(group[0].start, "{", Rank.OPENS_OUTERMOST))
            edits.append(Edit.insert(group[-1].end, ", 0" * (length - len(group)) + "}", Rank.FURTHER_ARGUMENTS))
        yield VECTOR_STRUCT.at(unit, values.start, "HIP's vectors need braces of their own", edits, subject="vector")
