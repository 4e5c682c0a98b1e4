"""An index, by name, of what a program's files put on the device. `aliases` follows the names through calls."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.ir.source import Language, Source, words_in
from porter.offload.directives.parser import Directive
from porter.offload.directives.text import MalformedError, bracketed, split
from porter.offload.directives.variables import Variable, variable_in
from porter.offload.inventory.entered import Entered
from porter.offload.inventory.managed_builds import is_built_managed
from porter.offload.inventory.ported import ported_data_directives, was_host_data
from porter.offload.reading.base import Reader
from porter.offload.reading.macro_headers import macro_headers
from porter.offload.reading.readers import reader_of
from porter.vendors.lowered import is_lowered
from porter.vendors.project import Project

MAPPING_CLAUSES = ("copy", "copyin", "copyout", "create", "device_resident", "link")
_MAPPING_CALL = re.compile(r"acc_(?:p|present_or_)?(?:copyin|create|map_data)\w*\s*\(([^;\n]*)")
_MOVING_CALL = re.compile(r"acc_(?:p|present_or_)?(copyin|create|copyout|delete)(_finalize)?(?:_async)?\s*(?=\()")
_DEVICE_ALLOCATORS = frozenset({"acc_malloc", "acc_deviceptr", "omp_target_alloc"}) | {
    f"{vendor}Malloc{kind}" for vendor in ("cuda", "hip") for kind in ("", "Managed")
}
_MAIN = re.compile(r"main(?<!\wmain)\s*\(")
_PROGRAM = re.compile(r"(?i)\n[ \t]*program[ \t]+\w")
_DEEP_COPY_FLAG = re.compile(r"(?m)^[^#\n]*(?:-(?:gpu|ta)=\S*deepcopy|acc_model=\S*(?<!no_)deep_copy)")
_OPENMP_DATA = re.compile(r"(?i)target\s+(?:enter\s+)?data\b")


class Move(NamedTuple):
    """One variable of an `enter data` or an `exit data`, or of a call that does the same."""

    path: str
    offset: int
    variable: Variable
    is_entry: bool
    finalizes: bool
    condition: str
    is_of_parameter: bool
    is_untraceable: bool  # whether it is an entry in a macro, or of what a C function returns


@dataclass
class Program:
    placed: set[str] = field(default_factory=set)  # variables and members that a data directive or call names
    entered: set[str] = field(default_factory=set)  # those among them that `enter data` or a call names
    held: set[str] = field(default_factory=set)  # those that a `data` region or a procedure's `declare` names
    promised: set[str] = field(default_factory=set)  # those that a `data` region says are `present`
    moves: list[Move] = field(default_factory=list)
    holds: list[Move] = field(default_factory=list)  # the variables of `data` regions, as if they were entered
    declared: set[str] = field(default_factory=set)  # those that `declare` names
    attached: Counter[str] = field(default_factory=Counter)  # pointers, by how many clauses or calls attach them
    members_alone: set[str] = field(default_factory=set)  # members that are mapped while their object is not
    mapped_without_object: set[str] = field(default_factory=set)  # members, by some directive or call
    owners: dict[str, frozenset[str]] = field(default_factory=dict)  # the objects through which members are mapped
    levels: dict[str, str] = field(default_factory=dict)  # of each `routine`: gang, worker, vector or seq
    paths: set[str] = field(default_factory=set)  # of the files with directives
    has_main: bool = False
    built_managed: bool = False  # whether its build asks NVIDIA's compiler for managed memory
    built_with_deep_copies: bool = False
    has_device_pointers: bool = False
    renames_queues: bool = False  # a queue's number may mean "synchronous" or "the default one"

    def add(self, other: "Program") -> None:
        self.placed |= other.placed
        self.entered |= other.entered
        self.held |= other.held
        self.promised |= other.promised
        self.moves += other.moves
        self.holds += other.holds
        self.declared |= other.declared
        self.members_alone |= other.members_alone
        self.mapped_without_object |= other.mapped_without_object
        self.attached += other.attached
        self.owners |= {member: own | self.owners.get(member, own) for member, own in other.owners.items()}
        self.levels |= other.levels
        self.paths |= other.paths
        self.has_main |= other.has_main
        self.has_device_pointers |= other.has_device_pointers
        self.renames_queues |= other.renames_queues


class Programs:
    """A tree may hold many programs, such as the stages of a course. Each `main` is taken to start one."""

    def __init__(self, project: Project) -> None:
        self._parts: dict[str, Program] = {}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for unit in project.units(Language.C, Language.FORTRAN):
            self._parts[unit.path] = _part_in(unit, project)
            for word in unit.words:
                self._by_word[word].append(unit.path)
        nothing = Program()
        self._telling = {path: part for path, part in self._parts.items() if part != nothing}
        self._folders_with_main = {os.path.dirname(path) for path, part in self._parts.items() if part.has_main}
        self._project = project
        self._has_deep_copies = False
        for build in project.units(Language.MAKE, Language.CMAKE, Language.BUILD, Language.SCRIPT):
            self._has_deep_copies |= "deep" in build.text and bool(_DEEP_COPY_FLAG.search(build.text))
        self._around: dict[object, Program] = {}  # the latest
        self._shared: dict[tuple[str, bool], Program] = {}

    @property
    def with_main(self) -> list[str]:
        return [path for path, part in self._parts.items() if part.has_main]

    @property
    def with_data_or_directives(self) -> list[str]:
        return sorted(path for path, part in self._parts.items() if part.paths or part.moves)

    def around(self, path: str) -> Program:
        """The files of a folder that have no `main` share one result, which must not be changed."""
        key = os.path.dirname(path), path if self._has_main(path) else ""
        if key not in self._around:
            self._around = {key: self._gathered_around(path)}
        return self._around[key]

    def _has_main(self, path: str) -> bool:
        return path in self._parts and self._parts[path].has_main

    def _gathered_around(self, path: str) -> Program:
        own = self._parts.get(path, Program())
        folder = os.path.dirname(path)
        key = (folder if folder in self._folders_with_main else "\0", own.has_main)
        if key not in self._shared:
            self._shared[key] = Program()
            for other, part in self._telling.items():
                if self._may_be_linked(path, other):
                    self._shared[key].add(part)
        program = Program(
            built_managed=is_built_managed(path, self._project),
            built_with_deep_copies=self._has_deep_copies,
        )
        program.add(self._shared[key])
        if own.has_main:
            program.add(own)
        return program

    def _may_be_linked(self, path: str, other: str) -> bool:
        folder, there = os.path.dirname(path), os.path.dirname(other)
        is_near = folder == there or not {folder, there} <= self._folders_with_main
        return is_near and not (self._has_main(path) and self._has_main(other))

    def may_join_openacc(self, path: str) -> bool:
        """Whether a file may be part of a program with directives. One with a `main` beside it needs some near."""
        folder = os.path.dirname(path)
        with_directives = self.around(path).paths
        if folder in self._folders_with_main and not self._parts.get(path, Program()).paths:
            return any(f"{os.path.dirname(each)}/".startswith(f"{folder}/") or not folder for each in with_directives)
        return bool(with_directives)

    def files_saying(self, words: Collection[str], beside: str) -> list[str]:
        """Those of one file's program, itself included, that have any of these words."""
        saying = sorted({path for word in words for path in self._by_word.get(word, ())})
        return [path for path in saying if path == beside or self._may_be_linked(beside, path)]


def _has_main(unit: Source) -> bool:
    if unit.language is Language.FORTRAN:  # told without lexing, since most files say "program" in a comment
        return "program" in unit.words and bool(_PROGRAM.search("\n" + unit.text))
    return "main" in unit.words and bool(_MAIN.search(unit.code))


def _part_in(unit: Source, project: Project) -> Program:
    words = unit.words
    part = Program(has_main=_has_main(unit))
    part.has_device_pointers = not words.isdisjoint(_DEVICE_ALLOCATORS)
    part.renames_queues = not words.isdisjoint(("acc_async_sync", "acc_set_default_async", "default_async"))
    if unit.has_word_starting("acc_"):
        part.entered = names_mapped_by_calls(unit.code)
        part.placed, part.mapped_without_object = set(part.entered), set(part.entered)
        part.moves += moves_by_calls(reader_of(unit, project))
        part.attached.update(words_in(" ".join(re.findall(r"acc_attach\w*\s*\(([^;\n]*)", unit.code))))
    try:
        if "acc" in words or {"omp", "target"} <= words or macro_headers(unit, project):
            _add_directives(part, unit, project)
    except UnreadableError:
        pass  # reported when that file's turn comes
    return part


def _add_directives(part: Program, unit: Source, project: Project) -> None:
    reader = reader_of(unit, project)
    whole: set[tuple[str, str]] = set()  # by procedure, as are the members and their owners
    members: set[tuple[str, str, str]] = set()
    entered = Entered(reader)
    written = [(pragma, pragma.text) for pragma in reader.pragmas.find("acc")]
    is_ported = {"omp", "target"} <= unit.words and is_lowered(project, unit.path)
    if is_ported and not project.settings.keep_openacc:
        part.paths.add(unit.path)
        written = sorted([*written, *ported_data_directives(reader)], key=lambda each: each[0].offset)
    for pragma, text in written:
        part.paths.add(unit.path)
        try:
            directive = reader.parse(text)
        except MalformedError:
            continue
        part.attached.update(reader.key(each.parts[-1].name) for each in directive.variables("attach"))
        mapped = directive.variables(*MAPPING_CLAUSES)
        if directive.name in ("enter data", "exit data"):
            kind = directive.name == "enter data", directive.has("finalize"), directive.value("if")
            variables = directive.variables("copyin", "create", "copyout", "delete")
            part.moves += (_move(reader, pragma.offset, each, *kind) for each in variables)
            if directive.name == "exit data":
                entered.remove(variables, pragma.offset)
        elif directive.name == "data" or (directive.name == "declare" and reader.heading_at(pragma.offset)):
            part.held |= {reader.key(each.parts[-1].name) for each in mapped}
            part.holds += (_move(reader, pragma.offset, each, True, False, "") for each in mapped)
            part.promised |= {reader.key(each.parts[-1].name) for each in directive.variables("present")}
        if directive.name == "routine":
            part.levels[reader.key(directive.argument or reader.routine_name(pragma))] = level_of(directive)
        elif directive.compute and unit.language is Language.FORTRAN:
            part.mapped_without_object.update(entered.without_object(mapped, directive, pragma.offset))
        elif directive.name in ("data", "enter data", "declare"):
            procedure = reader.procedure_name(pragma.offset)
            if directive.name != "declare":
                part.mapped_without_object.update(entered.without_object(mapped, directive, pragma.offset))
            for variable in mapped:
                part.placed.add(reader.key(variable.parts[-1].name))
                if directive.name != "data":
                    lasting = part.declared if directive.name == "declare" else part.entered
                    lasting.add(reader.key(variable.parts[-1].name))
                owner = reader.owner_of(variable)
                if directive.name == "enter data":
                    entered.add(variable, directive, pragma.offset)
                whole.add((procedure, variable.parts[-1].name))
                if owner:
                    members.add((procedure, owner, variable.parts[-1].name))
    for _, owner, member in members:
        part.owners[member] = part.owners.get(member, frozenset()) | {owner}
    part.members_alone = {reader.key(member) for procedure, owner, member in members if (procedure, owner) not in whole}
    # Files that are ported already count too.
    for pragma in reader.pragmas.find("omp") if "target" in unit.words else ():
        if "declare" in pragma.text.lower():
            part.declared |= set(map(reader.key, words_in(pragma.text.partition("(")[2])))
        elif _OPENMP_DATA.match(pragma.text) and not (is_ported and was_host_data(pragma)):
            part.placed |= set(map(reader.key, re.findall(r"(\w+)\s*(?:\[[^]]*\]\s*)*[,()]", pragma.text)))


def _move(reader: Reader, offset: int, variable: Variable, is_entry: bool, finalizes: bool, condition: str) -> Move:
    procedure = reader.heading_at(offset)
    is_of_parameter = procedure is not None and reader.key(variable.root) in procedure.parameters
    rest = reader.unit.code[offset : procedure.span.end] if procedure and is_entry and reader.passes_copies else ""
    is_returned = "return" in rest and bool(re.search(rf"\breturn\b[\s(]*{re.escape(variable.root)}[\s)]*;", rest))
    is_pointed_to = bool(variable.subscripts) or reader.unit.code.startswith("acc_", offset)
    is_untraceable = (is_returned and is_pointed_to) or (is_entry and reader.is_in_macro(offset))
    return Move(reader.unit.path, offset, variable, is_entry, finalizes, condition, is_of_parameter, is_untraceable)


def moves_by_calls(reader: Reader) -> Iterator[Move]:
    code = reader.unit.code
    for call in _MOVING_CALL.finditer(code):
        with suppress(MalformedError):
            if variable := variable_in(split(bracketed(code, call.end())[0], ",")[0]):
                yield _move(reader, call.start(), variable, call[1] in ("copyin", "create"), bool(call[2]), "")


def names_mapped_by_calls(code: str) -> set[str]:
    return words_in(" ".join(_MAPPING_CALL.findall(code)))


def level_of(routine: Directive) -> str:
    return next((level for level in ("gang", "worker", "vector") if routine.has(level)), "seq")
