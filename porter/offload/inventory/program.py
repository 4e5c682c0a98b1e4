"""What the other files of a program put on the device. It goes by names, so it errs towards "present"."""

import os
import re
from dataclasses import dataclass, field

from porter.errors import UnreadableError
from porter.ir.source import Language, Source, words_in
from porter.offload.directives.parser import Directive
from porter.offload.directives.text import MalformedError
from porter.offload.reading.macro_headers import macro_headers
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

MAPPING_CLAUSES = ("copy", "copyin", "copyout", "create", "device_resident", "link")
_MAPPING_CALL = re.compile(r"acc_(?:p|present_or_)?(?:copyin|create|map_data)\w*\s*\(([^;\n]*)")
_DEVICE_ALLOCATORS = frozenset({"acc_malloc", "acc_deviceptr", "omp_target_alloc"}) | {
    f"{vendor}Malloc{kind}" for vendor in ("cuda", "hip") for kind in ("", "Managed")
}
_MAIN = re.compile(r"(?m)\bmain\s*\(|^\s*program\s+\w")
_MANAGED_FLAG = re.compile(r"(?m)^[^#\n]*-(?:gpu|ta)=\S*(?<!no)(?:managed|unified)")
_OPENMP_DATA = re.compile(r"(?i)target\s+(?:enter\s+)?data\b")


@dataclass
class Program:
    placed: set[str] = field(default_factory=set)  # variables and members that a data directive or call names
    entered: set[str] = field(default_factory=set)  # those among them that `enter data` or a call names
    declared: set[str] = field(default_factory=set)  # those that `declare` names
    attached: set[str] = field(default_factory=set)  # pointers that a clause or a call attaches
    members_alone: set[str] = field(default_factory=set)  # members that are mapped while their object is not
    owners: dict[str, frozenset[str]] = field(default_factory=dict)  # the objects through which members are mapped
    levels: dict[str, str] = field(default_factory=dict)  # of each `routine`: gang, worker, vector or seq
    paths: set[str] = field(default_factory=set)  # of the files with directives
    has_main: bool = False
    built_managed: bool = False  # whether its build asks NVIDIA's compiler for managed memory
    has_device_pointers: bool = False
    renames_queues: bool = False  # a queue's number may mean "synchronous" or "the default one"

    def add(self, other: "Program") -> None:
        self.placed |= other.placed
        self.entered |= other.entered
        self.declared |= other.declared
        self.members_alone |= other.members_alone
        self.attached |= other.attached
        self.owners |= {member: own | self.owners.get(member, own) for member, own in other.owners.items()}
        self.levels |= other.levels
        self.paths |= other.paths
        self.has_main |= other.has_main
        self.has_device_pointers |= other.has_device_pointers
        self.renames_queues |= other.renames_queues


class Programs:
    """A tree may hold many programs, such as the stages of a course. Each `main` is taken to start one."""

    def __init__(self, project: Project) -> None:
        units = project.units(Language.C, Language.FORTRAN)
        self._parts = {unit.path: _part_in(unit, project) for unit in units}
        self._folders_with_main = {os.path.dirname(path) for path, part in self._parts.items() if part.has_main}
        builds = project.units(Language.MAKE, Language.CMAKE, Language.BUILD, Language.SCRIPT)
        self._managed_folders = {os.path.dirname(each.path) for each in builds if _asks_for_managed_memory(each)}
        self._shared: dict[tuple[str, bool], Program] = {}

    def around(self, path: str) -> Program:
        own = self._parts.get(path, Program())
        folder = os.path.dirname(path)
        key = (folder if folder in self._folders_with_main else "\0", own.has_main)
        if key not in self._shared:
            self._shared[key] = Program()
            for other, part in self._parts.items():
                there = os.path.dirname(other)
                is_near = key[0] in ("\0", there) or there not in self._folders_with_main
                if is_near and not (own.has_main and part.has_main):
                    self._shared[key].add(part)
        program = Program(
            built_managed=any(f"{folder}/".startswith(f"{each}/") or not each for each in self._managed_folders)
        )
        program.add(self._shared[key])
        program.add(own)
        return program


def _asks_for_managed_memory(build: Source) -> bool:
    return ("managed" in build.text or "unified" in build.text) and bool(_MANAGED_FLAG.search(build.text))


def _part_in(unit: Source, project: Project) -> Program:
    words = unit.words
    part = Program(has_main=not words.isdisjoint(("main", "program")) and bool(_MAIN.search(unit.code)))
    part.has_device_pointers = not words.isdisjoint(_DEVICE_ALLOCATORS)
    part.renames_queues = not words.isdisjoint(("acc_async_sync", "acc_set_default_async", "default_async"))
    if unit.has_word_starting("acc_"):
        part.entered = names_mapped_by_calls(unit.code)
        part.placed = set(part.entered)
        part.attached = words_in(" ".join(re.findall(r"acc_attach\w*\s*\(([^;\n]*)", unit.code)))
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
    for pragma in reader.pragmas.find("acc"):
        part.paths.add(unit.path)
        try:
            directive = reader.parse(pragma.text)
        except MalformedError:
            continue
        part.attached |= {each.parts[-1].name for each in directive.variables("attach")}
        if directive.name == "routine":
            part.levels[reader.key(directive.argument or reader.routine_name(pragma))] = level_of(directive)
        elif directive.name in ("data", "enter data", "declare"):
            procedure = reader.procedure_name(pragma.offset)
            for variable in directive.variables(*MAPPING_CLAUSES):
                part.placed.add(reader.key(variable.parts[-1].name))
                if directive.name != "data":
                    lasting = part.declared if directive.name == "declare" else part.entered
                    lasting.add(reader.key(variable.parts[-1].name))
                whole.add((procedure, variable.parts[-1].name))
                if owner := reader.owner_of(variable):
                    members.add((procedure, owner, variable.parts[-1].name))
    for _, owner, member in members:
        part.owners[member] = part.owners.get(member, frozenset()) | {owner}
    part.members_alone = {reader.key(member) for procedure, owner, member in members if (procedure, owner) not in whole}
    # Files that are ported already count too.
    for pragma in reader.pragmas.find("omp") if "target" in unit.words else ():
        if "declare" in pragma.text.lower():
            part.declared |= set(map(reader.key, words_in(pragma.text.partition("(")[2])))
        elif _OPENMP_DATA.match(pragma.text):
            part.placed |= set(map(reader.key, re.findall(r"(\w+)\s*(?:\[[^]]*\]\s*)*[,()]", pragma.text)))


def names_mapped_by_calls(code: str) -> set[str]:
    return words_in(" ".join(_MAPPING_CALL.findall(code)))


def level_of(routine: Directive) -> str:
    return next((level for level in ("gang", "worker", "vector") if routine.has(level)), "seq")
