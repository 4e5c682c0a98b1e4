"""Runs libclang with no system headers, declaring as unknown whatever it misses until nothing is missing."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from clang import cindex

from porter.errors import UnreadableError
from porter.frontends.c import lexer
from porter.frontends.c.clang import cursors
from porter.frontends.c.clang.client import Job
from porter.frontends.c.clang.configuration import OPENACC_3_3, Configuration
from porter.frontends.c.clang.unparsed import RANGE_FOR, statement_spans
from porter.frontends.c.conditions import UNDEFINED
from porter.frontends.c.restrict import restrict_qualifiers
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import BYTE_EXACT, Span

PRELUDE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "prelude.h")
MISSING = os.path.join(os.path.dirname(PRELUDE), "missing.h")  # exists only in memory

_KEEP_GOING, _RECORD_SKIPPED_RANGES = 0x200, 0x1
_MOST_ROUNDS = 5
_FLAGS = "--target=x86_64-linux-gnu -nostdinc -ferror-limit=0 -fno-spell-checking -Wno-everything -fno-builtin".split()
_MISSING_NAME = re.compile(
    r"(?:use of undeclared identifier|(?P<type>unknown type name|no type named)|no member named) '(?P<name>\w+)'"
    r"(?: in (?:namespace '(?P<namespace>[\w:]+)'|the global namespace))?$"
)
# What follows a type: a declarator, the end of a cast or template argument, or stars and then either.
_AFTER_TYPE = re.compile(r"\s+[A-Za-z_]|\s*[*&][\s*&]*(?:(?:const|_*restrict_*)\b|[),>])|\s*>\s*(?:>|\(|::)")
_POINTER_DECLARATOR = re.compile(r"\s*[*&][\s*&]*\w+\s*[=;,\[)]")
_DECORATION = re.compile(
    r"[A-Z][A-Z_\d]+\s+(?!const\b|_*restrict)[A-Za-z_][\w:]*[\s*&]+[\w:]+\s*\("
)  # before a function's type
_REGION = re.compile(r"\bacc\s+(?:parallel|kernels|serial)\b")
_CAST_OPERAND = re.compile(r"\s*\)\s*[\w(]")
_ONLY_CPP = frozenset({"namespace", "template", "class", "std", "constexpr"})


def parse(job: Job, units: dict[str, CUnit], configuration: Configuration) -> Any:
    """`units` holds the main file and its headers, by absolute path."""
    texts = {os.path.abspath(path): text for path, text in job.unsaved}
    texts |= {path: _without_launches(unit, unit.text) for path, unit in units.items() if unit.launches}
    target = os.path.abspath(job.path)
    as_calls = _with_sizes_as_arguments if job.prelude else _without_launches
    texts[target] = as_calls(units[target], configuration.applied_to(job.text))
    flags = [os.fsencode(flag) for flag in _flags(job, units, configuration)]
    missing: dict[tuple[str, str], str] = {}
    for _ in range(_MOST_ROUNDS):
        texts[MISSING] = "\n".join([job.prelude, *missing.values()])
        files = [(os.fsencode(path), text.encode(BYTE_EXACT)) for path, text in texts.items()]
        try:
            parsed = _index().parse(
                os.fsencode(os.path.abspath(job.main)), flags, files, _KEEP_GOING | _RECORD_SKIPPED_RANGES
            )
        except cindex.TranslationUnitLoadError as error:
            raise UnreadableError("the C parser, libclang, fails on it") from error
        before = dict(missing)
        for key, declaration in _declarations_for(parsed, units):
            if key not in missing or "typedef" in declaration:
                missing[key] = declaration
        if missing == before:
            simpler = _without_faulty_ranges(parsed, units[target], texts[target])
            if simpler == texts[target]:
                break
            texts[target] = simpler
    return parsed


@cache
def _index() -> Any:
    return cindex.Index.create()


def is_c(job: Job, units: dict[str, CUnit]) -> bool:
    main = units[os.path.abspath(job.main)]
    return not job.prelude and (main.suffix == ".c" or (main.suffix == ".h" and main.words.isdisjoint(_ONLY_CPP)))


def _flags(job: Job, units: dict[str, CUnit], configuration: Configuration) -> list[str]:
    def mentions(*words: str) -> bool:
        return any(not unit.words.isdisjoint(words) for unit in units.values())

    is_cpp = not is_c(job, units)
    macros = {"_OPENACC": str(OPENACC_3_3), **dict(job.definitions)}
    macros |= {name: str(value) for name, value in configuration.macros}
    if not is_cpp and any(
        each.header in ("complex.h", "tgmath.h") for unit in units.values() for each in unit.includes
    ):
        macros["PORTER_COMPLEX_H"] = "1"
    if is_cpp and any(map(restrict_qualifiers, units.values())):
        macros.setdefault("restrict", "__restrict__")
    if is_cpp and mentions("std"):
        macros["PORTER_STD"] = "1"
    if is_cpp and (job.prelude or mentions("__global__", "__device__")):
        macros |= {"PORTER_CUDA": "1", "__CUDACC__": "1", "PORTER_HAS_PRELUDE": str(int(bool(job.prelude)))}
    return [
        *(["-xc++", "-std=gnu++20"] if is_cpp else ["-xc", "-std=gnu11"]),
        *_FLAGS,
        *(f"-D{name}={value}" for name, value in macros.items() if value != str(UNDEFINED)),
        *(f"-I{os.path.abspath(folder)}" for folder in job.include_dirs),
        *("-include", PRELUDE, "-include", MISSING),
    ]


def _without_launches(unit: CUnit, text: str) -> str:
    """A launch reads as a plain call."""
    for launch in unit.launches:
        start, end = launch.opening.start, launch.closing.end
        text = text[:start] + lexer.blank(text[start:end]) + text[end:]
    return text


def _with_sizes_as_arguments(unit: CUnit, text: str) -> str:
    """A launch reads as a call whose first arguments are its sizes, so that those have types too."""
    edited = list(text)
    for opening, _, closing in unit.launches:
        parenthesis = unit.code.index("(", closing.end)
        edited[slice(*opening)] = "(".ljust(opening.end - opening.start)
        edited[slice(*closing)] = " " * (closing.end - closing.start)
        edited[parenthesis] = " " if lexer.character_after(unit.code, parenthesis + 1) == ")" else ","
    return "".join(edited)


def _without_faulty_ranges(parsed: Any, unit: CUnit, text: str) -> str:
    """Clang drops a loop over a container that it does not know, with the regions in it. `for (;;)` keeps those."""
    file = cursors.file_named(parsed, os.fsencode(os.path.abspath(unit.path)))
    for head in RANGE_FOR.finditer(unit.code) if "acc" in unit.words else ():
        start, end = head.end(1), unit.brackets.get(head.start(1), 0)
        loop = next(statement_spans(scopes_of(unit).code, head.start(), len(text)), Span(0, 0))
        if end > start and _REGION.search(unit.code, *loop) and not cursors.is_in_loop_head(parsed, file, start - 1):
            text = text[:start] + ";;" + lexer.blank(text[start + 2 : end]) + text[end:]
    return text


def errors(parsed: Any) -> Iterator[tuple[Any, str]]:
    for diagnostic in parsed.diagnostics:
        if diagnostic.severity >= cindex.Diagnostic.Error:
            yield diagnostic.location, cursors.message(diagnostic)


def _declarations_for(parsed: Any, units: dict[str, CUnit]) -> Iterator[tuple[tuple[str, str], str]]:
    for location, message in errors(parsed):
        match = _MISSING_NAME.match(message)
        if not match or match["name"] == "porter_invalid":
            continue
        name, namespace = match["name"], match["namespace"] or ""
        unit = units.get(os.path.abspath(os.fsdecode(cursors.file_name(cursors.position(location)[0]))))
        role = "type" if match["type"] else _role(unit, cursors.written_offset(location), name)
        declaration = f"typedef porter_unknown_{role} {name};" if role else f"extern porter_invalid {name};"
        if role == "type" and unit and _DECORATION.match(unit.code, cursors.written_offset(location)):
            declaration = f"#define {name}"
        yield (namespace, name), f"namespace {namespace} {{ {declaration} }}" if namespace else declaration


def _role(unit: CUnit | None, start: int, name: str) -> str:
    """Whether an undeclared name stands as a `type` or a `scope`. Empty for a value."""
    if unit is None or not unit.code.startswith(name, start):
        return ""
    code, end = unit.code, start + len(name)
    if code.startswith("::", lexer.skip_space(code, end)):
        return "scope"
    previous = lexer.skip_space_back(code, start)
    before, word = code[previous - 1 : previous], lexer.word_before(code, previous - 1)
    starts_statement = before in ";{}" or unit.directive_at(previous - 1) is not None
    is_type = (
        _AFTER_TYPE.match(code, end)
        or (starts_statement and _POINTER_DECLARATOR.match(code, end))
        or (before == "(" and word in ("", "return") and _CAST_OPERAND.match(code, end))
    )
    return "type" if is_type else ""
