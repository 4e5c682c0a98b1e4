"""One parse of a file and its headers, under one configuration."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from porter.errors import UnreadableError
from porter.frontends.c import lexer
from porter.frontends.c.clang import cursors, parsing
from porter.frontends.c.clang.client import Job
from porter.frontends.c.clang.configuration import Configuration
from porter.frontends.c.clang.cursors import Cursor, kind
from porter.frontends.c.clang.functions import Function
from porter.frontends.c.clang.symbols import FUNCTIONS, NAMED, RECORDS, Symbols
from porter.frontends.c.expansion import Definition, one_line
from porter.frontends.c.unit import CUnit
from porter.frontends.text import read_text
from porter.ir.program import Name, Symbol
from porter.ir.source import Language, Span, words_in

_TRANSPARENT = ("NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL", "ENUM_DECL")
_IN_MACRO, _NOWHERE = 1 << 31, 1 << 33


def read_c(path: str) -> CUnit:
    """Empty if it cannot be read."""
    try:
        return CUnit(path, read_text(path), Language.C)
    except UnreadableError:
        return CUnit(path, "", Language.C)


class Translation:
    def __init__(self, job: Job, units: dict[str, CUnit], configuration: Configuration) -> None:
        self._units = units
        self._parsed = parsing.parse(job, units, configuration)
        self.is_c = parsing.is_c(job, units)
        self._codes: dict[int, str] = {}
        self._functions: dict[tuple[int, int], Function] = {}
        self._expanded: dict[str, set[str]] = {}
        self.symbols = Symbols(self.unit_of_file, self._only_definition)
        self.file = cursors.file_named(self._parsed, os.fsencode(os.path.abspath(job.path)))
        self._skipped: dict[int, list[Span]] = {0: []}

    def skipped(self, file: int) -> list[Span]:
        if file not in self._skipped:
            self._skipped[file] = cursors.skipped_ranges(self._parsed, file)
        return self._skipped[file]

    def origin_of(self, declaration: Cursor) -> int:
        """The number that libclang gives to the start of a declaration's file; its other places follow on."""
        location = declaration.location
        return _NOWHERE if location.int_data >= _IN_MACRO else int(location.int_data) - cursors.position(location)[1]

    def is_active(self, offset: int, file: int = 0) -> bool:
        return not any(span.holds(offset) for span in self.skipped(file or self.file))

    def has_content(self) -> bool:
        """Whether the main file reached the file in question, and it declared something."""
        return any(cursors.position(each.location)[0] == self.file for each in self._declarations)

    def unit_of_file(self, file: int) -> CUnit:
        path = os.path.abspath(os.fsdecode(cursors.file_name(file)))
        return self._units.get(path) or read_c(path)

    def code_of_file(self, file: int) -> str:
        """The code that this parse saw, without directives."""
        if file not in self._codes:
            unit = self.unit_of_file(file)
            hidden = [*self.skipped(file), *(each.line for each in unit.directives)]
            self._codes[file] = lexer.blanked(unit.code, hidden)
        return self._codes[file]

    @cached_property
    def errors(self) -> dict[int, list[int]]:
        """The offsets at which clang objects, by file."""
        by_file: dict[int, list[int]] = {}
        for location, message in parsing.errors(self._parsed):
            if not message.endswith("file not found"):
                file, offset = cursors.position(location)
                by_file.setdefault(file, []).append(offset)
        return {file: sorted(offsets) for file, offsets in by_file.items()}

    @cached_property
    def macros(self) -> dict[str, set[str]]:
        """The words in each macro's bodies."""
        bodies: dict[str, set[str]] = {}
        for unit in self._units.values():
            for macro in unit.macros:
                words = words_in(unit.code[slice(*macro.body)]) - set(macro.parameters or ())
                bodies.setdefault(macro.name, set()).update(filter(str.isidentifier, words))
        return bodies

    def _only_definition(self, name: str) -> Definition | None:
        """A function-like macro's, if every build has the same."""
        found = {
            Definition(macro.parameters, one_line(unit.text[slice(*macro.body)]))
            for unit in self._units.values()
            for macro in unit.macros
            if macro.name == name
        }
        return found.pop() if len(found) == 1 and next(iter(found)).parameters is not None else None

    def expanded_words(self, word: str) -> set[str]:
        if word not in self._expanded:
            reached = [word]
            for each in reached:
                reached += self.macros.get(each, set()).difference(reached)
            self._expanded[word] = {each for each in reached if each not in self.macros or self.global_named(each)}
        return self._expanded[word]

    def names_under(self, cursor: Cursor, offset: int) -> tuple[Name, ...]:
        references = (each for each in cursor.walk_preorder() if kind(each) in ("DECL_REF_EXPR", "MEMBER_REF_EXPR"))
        symbols = filter(None, (self.symbols.of(cursors.referenced(each)) for each in references))
        return tuple(Name(Span(offset, offset), symbol.name, symbol) for symbol in symbols)

    @cached_property
    def _declarations(self) -> list[Cursor]:
        """Those outside functions and classes."""
        return list(_declarations_in(self._parsed.cursor))

    @cached_property
    def _globals(self) -> dict[str, list[Cursor]]:
        by_name: dict[str, list[Cursor]] = {}
        for declaration in self._declarations:
            if kind(declaration) in NAMED and kind(declaration.semantic_parent) not in RECORDS:
                by_name.setdefault(cursors.spelling(declaration), []).append(declaration)
        return by_name

    def global_named(self, name: str) -> Symbol | None:
        """None also where namespaces or overloads give the name several meanings."""
        declarations = self._globals.get(name, [])
        is_unique = len({each.canonical.hash for each in declarations}) == 1
        return self.symbols.of(declarations[-1]) if is_unique else None

    def functions_named(self, name: str) -> list[Function]:
        defined = (each for each in self._globals.get(name, []) if kind(each) in FUNCTIONS and each.is_definition())
        return [function for function in map(self.function, defined) if function.body]

    def function(self, cursor: Cursor) -> Function:
        key = cursors.position(cursor.location)
        if key not in self._functions or self._functions[key].cursor != cursor:
            self._functions[key] = Function(self, cursor)
        return self._functions[key]

    @cached_property
    def _bodies(self) -> list[tuple[Span, Function]]:
        functions = [self.function(each) for each in _functions_among([each for _, each in self._own])]
        return [(function.span(function.body), function) for function in functions if function.body]

    def function_at(self, offset: int) -> Function | None:
        return next((function.innermost(offset) for span, function in self._bodies if span.holds(offset)), None)

    def record_at(self, offset: int) -> Cursor | None:
        return next((each for span, each in self._own if span.holds(offset) and kind(each) in RECORDS), None)

    def declaration_at(self, offset: int) -> Cursor | None:
        """The one outside functions and classes that holds an offset."""
        index = bisect_right(self._own, offset, key=lambda each: each[0].start)
        return self._own[index - 1][1] if index and self._own[index - 1][0].holds(offset) else None

    @cached_property
    def _own(self) -> list[tuple[Span, Cursor]]:
        """The declarations of the file in question, in order."""
        own = (each for each in self._declarations if cursors.position(each.location)[0] == self.file)
        spans = (
            (Span(cursors.position(each.extent.start)[1], cursors.position(each.extent.end)[1]), each) for each in own
        )
        return sorted(spans, key=lambda each: each[0].start)


def _declarations_in(scope: Cursor) -> Iterator[Cursor]:
    for child in cursors.children(scope):
        if kind(child) in _TRANSPARENT:
            yield from _declarations_in(child)
        elif child._kind_id < 500:  # beyond lie macros and includes
            yield child


def _functions_among(declarations: list[Cursor]) -> Iterator[Cursor]:
    for declaration in declarations:
        if kind(declaration) in FUNCTIONS:
            yield declaration
        elif kind(declaration) in RECORDS or kind(declaration) == "FRIEND_DECL":
            yield from _functions_among(cursors.children(declaration))
