"""The directives that launch work or move data, in one form for OpenACC, OpenMP and CUDA Fortran."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from porter.ir.pragmas import Form, Pragma
from porter.ir.source import Span
from porter.offload.directives.text import MalformedError, bracketed, split
from porter.offload.directives.variables import Variable, parse_variable
from porter.offload.reading.base import Reader

_WORD = re.compile(r"(?i)(end|[a-z_]\w*)\s*")
_PREPROCESSOR_LINE = re.compile(r"(?m)^[ \t]*#(?:.*\\\r?\n)*.*")
_LOOP_WORDS = frozenset({"loop", "do", "for", "distribute", "simd"})
# OpenACC's clauses as OpenMP's map types. `present` moves nothing, and is left out.
_MAP_TYPES = {"copy": "tofrom", "copyin": "to", "copyout": "from", "create": "alloc", "delete": "release"}
_UPDATES = {"device": "to", "to": "to", "host": "from", "self": "from", "from": "from"}


class Action(Enum):
    COMPUTE = "compute"
    DATA = "data"
    ENTER = "enter data"
    EXIT = "exit data"
    UPDATE = "update"


@dataclass(eq=False)
class Directive:
    model: str  # the sentinel: acc, omp or cuf
    pragma: Pragma

    @cached_property
    def clauses(self) -> list[tuple[str, str]]:
        """Each word in lower case, those of the directive's name too, with what its parentheses hold."""
        found, position, text = [], 0, self.pragma.text
        while word := _WORD.search(text, position):
            argument, position = "", word.end()
            if text.startswith("(", position):
                try:
                    argument, position = bracketed(text, position)
                except MalformedError:
                    break
            found.append((word[1].lower(), argument))
        return found

    @cached_property
    def words(self) -> list[str]:
        return [word for word, _ in self.clauses]

    @property
    def is_end(self) -> bool:
        return self.words[:1] == ["end"]

    @property
    def is_loop(self) -> bool:
        return not _LOOP_WORDS.isdisjoint(self.words)

    @cached_property
    def action(self) -> Action | None:
        """Of an end directive, that of the one which it ends."""
        first, second, third, *_ = [*self.words[1 if self.is_end else 0 :], "", "", ""]
        if self.model == "cuf":
            return Action.COMPUTE if first == "kernel" else None
        if self.model == "omp":
            if first not in ("target", "target_data"):
                return None
            first, second = ("data", second) if first == "target_data" else (second, third)
        named = {"data": Action.DATA, "enter": Action.ENTER, "exit": Action.EXIT, "update": Action.UPDATE}
        is_compute = self.model == "omp" or first in ("parallel", "kernels", "serial")
        return named.get(first, Action.COMPUTE if is_compute else None)

    @property
    def title(self) -> str:
        if self.model == "cuf":
            return "cuf kernel"
        if self.action is Action.COMPUTE:
            return f"{self.model} {self.words[0]} region"
        return f"{'acc' if self.model == 'acc' else 'omp target'} {self.action.value if self.action else ''}"

    @property
    def condition(self) -> str:
        tests = (argument for word, argument in self.clauses if word == "if")
        return next((split(test, ":")[-1] for test in tests if not test.lower().startswith("parallel")), "")

    def variables(self, *names: str) -> Iterator[tuple[list[str], Variable]]:
        """The variables of some clauses, each with the words before its list's colon."""
        for word, argument in self.clauses:
            if re.sub(r"^(?:present_or_|p)(?=copy|create)", "", word) in names and argument:
                *heads, listed = split(argument, ":")
                modifiers = re.split(r"[\s,]+", " ".join(heads).lower())
                for item in split(listed, ","):
                    try:
                        yield modifiers, parse_variable(item)
                    except MalformedError:
                        continue

    @cached_property
    def moves(self) -> list[tuple[str, Variable]]:
        """Each variable with its map type: to, from, tofrom, alloc, release or delete."""
        if self.action is Action.UPDATE:
            updates = {word: way for word, way in _UPDATES.items() if (self.model, word) != ("omp", "device")}
            return [(way, variable) for word, way in updates.items() for _, variable in self.variables(word)]
        moves = [(way, variable) for word, way in _MAP_TYPES.items() for _, variable in self.variables(word)]
        for modifiers, variable in self.variables("map"):
            ways = (each for each in modifiers if each in (*_MAP_TYPES.values(), "delete"))
            moves.append((next(ways, "tofrom"), variable))
        return moves


@dataclass(eq=False)
class Construct:
    directive: Directive
    start: int  # where lines can go that run just before it
    body: Span | None = None
    end: int = 0  # where lines can go that run just after it
    inside: list[Directive] = field(default_factory=list)
    problem: str = ""


def constructs_in(reader: Reader) -> list[Construct]:
    """In order. Of two compute directives that stand side by side for one loop, the first stands for both."""
    finder = _Finder(reader)
    found: list[Construct] = []
    region: Construct | None = None
    for index, directive in enumerate(finder.directives):
        if directive.is_end or not directive.action:
            continue
        is_inside = region and region.body and region.body.holds(directive.pragma.offset)
        if region and is_inside and finder.is_implied(directive, region.directive):
            continue
        if found and found[-1].directive.pragma.span == directive.pragma.span:
            continue  # another reading of the same lines
        found.append(finder.construct(index))
        if directive.action is Action.COMPUTE:
            region = found[-1]
    return found


class _Finder:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        dead = reader.dead_code()
        models = (model for model in ("acc", "omp", "cuf") if model in reader.unit.words or model != "cuf")
        directives = (Directive(model, pragma) for model in models for pragma in reader.pragmas.find(model))
        live = (each for each in directives if not any(span.holds(each.pragma.offset) for span in dead))
        self.directives = sorted(live, key=lambda each: each.pragma.offset)

    def is_implied(self, directive: Directive, other: Directive) -> bool:
        """Whether every build that sees a directive sees the other."""
        offset = directive.pragma.offset
        conditionals = self._reader.nesting.around(other.pragma.offset)
        branches = (branch.body for each in conditionals for branch in each.branches)
        return all(body.holds(offset) for body in branches if body.holds(other.pragma.offset))

    def construct(self, index: int) -> Construct:
        directive = self.directives[index]
        pragma = directive.pragma
        construct = Construct(directive, pragma.span.start, end=pragma.span.end, problem=pragma.problem)
        if pragma.form is Form.MACRO_BODY:
            construct.problem = "it stands in a macro"
        if construct.problem or directive.action not in (Action.COMPUTE, Action.DATA):
            return construct
        if self._reader.has_end_directives and not directive.is_loop:
            if end := self._end_directive(index):
                construct.body, construct.end = Span(pragma.span.end, end.span.start), end.span.end
        elif statement := self._reader.statement_after(pragma):
            construct.body, construct.end = Span(pragma.span.end, statement.span.end), statement.span.end
        if not construct.body:
            construct.problem = "porter cannot tell where it ends"
            return construct
        if directive.action is Action.COMPUTE:
            self._take_in_neighbours(construct, index)
        around_end = (each.span for each in self._reader.nesting.around(construct.end - 1))
        construct.end = max([construct.end, *(span.end for span in around_end if not span.holds(construct.start))])
        return construct

    def _end_directive(self, index: int) -> Pragma | None:
        opening = self.directives[index]
        nested: list[Directive] = []
        latest = opening
        for position in range(index + 1, len(self.directives)):
            other = self.directives[position]
            if other.model != opening.model or other.action is not opening.action:
                continue
            if other.is_end == latest.is_end and self._reader.are_alternatives(latest.pragma, other.pragma):
                continue
            latest = other
            if other.is_end and not nested:
                return other.pragma
            if other.is_end:
                nested.pop()
            elif opening.action is Action.DATA:
                nested.append(other)
        return None

    def _take_in_neighbours(self, construct: Construct, index: int) -> None:
        """No line may come between a loop and any of its directives, be they for host threads."""
        assert construct.body
        for position in range(index - 1, -1, -1):
            other = self.directives[position]
            is_beside = other.is_loop and not other.is_end and self._is_blank(other.pragma.span.end, construct.start)
            if not (is_beside and self.is_implied(other, construct.directive)):
                break
            around = (each.span for each in self._reader.nesting.around(other.pragma.offset))
            starts = (span.start for span in around if not span.holds(construct.start))
            construct.start = min([other.pragma.span.start, *starts])
        for position in range(index + 1, len(self.directives)):
            other = self.directives[position]
            if other.pragma.offset < construct.end:
                construct.inside.append(other)
                continue
            closes = other.is_end and (other.is_loop or other.action is Action.COMPUTE)
            if not (closes and self._is_blank(construct.end, other.pragma.span.start)):
                break
            construct.end = other.pragma.span.end

    def _is_blank(self, start: int, end: int) -> bool:
        return not _PREPROCESSOR_LINE.sub("", self._reader.unit.code[start:end]).strip()
