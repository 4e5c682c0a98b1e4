"""What the Makefiles that are read together do: which compilers they run, on what, and with which flags."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from porter.frontends.make.statements import Kind, Statement
from porter.frontends.make.words import Word, shell_commands, words_of
from porter.ir.source import Language, Source
from porter.toolchain import compilers, flags
from porter.toolchain.amd_builds import builds_for_amd
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

from ._files import Makefiles
from ._switch import OFFLOAD_COMPILERS, OWN_VARIABLES
from ._systems import statements_on_linux
from ._variables import BUILT_IN, NVCC_NAME, Variables, names_in

_COMPILER_NAME = re.compile(r"(?:\w*_|MPI|HOST|NV)?(?:CC|CXX|FC|F77|F90|FTN|LD|LINK(?:ER|\.\w+)?)")
_IMPLICIT_FLAGS = ["CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDLIBS"]
_BEHIND_DASH_L = re.compile(r"(?:-l|addprefix -l ?, *|%,-l%, *)\$[({](\w+)[)}]|\$[({](\w+):%=-l%")
_NO_LINKING = frozenset("-c -dc -dlink --compile --device-c -M -MM -E -S -ptx -cubin -fatbin --version".split())


class Invocation(NamedTuple):
    """A command of a recipe that runs a compiler."""

    unit: Source
    statement: Statement
    program: Word
    arguments: list[Word]
    programs: frozenset[str]

    def runs(self, *kinds: re.Pattern[str]) -> bool:
        return any(kind.fullmatch(program) for kind in kinds for program in self.programs)

    @property
    def inputs(self) -> list[Word]:
        pairs = zip([self.program, *self.arguments], self.arguments, strict=False)
        return [word for before, word in pairs if before.text != "-o"]


class Build:
    def __init__(self, project: Project, paths: tuple[str, ...]) -> None:
        self.project = project
        self.use = project.shared(BuildNeeds)
        self._files = project.shared(Makefiles)
        self.units = [self._files.units[path] for path in paths]
        self._given: dict[tuple[str, int], list[str]] = {}
        # Where make runs: beside a file that no other includes.
        entries = [path for path in paths if not self._files.is_included(path)] or paths
        self.folder = os.path.commonpath([os.path.dirname(path) for path in entries])
        self._prefix = os.path.join(self.folder, "")

    @cached_property
    def statements(self) -> list[Statement]:
        return [
            each for unit in self.units for each in unit.derived(statements_on_linux) if each.name not in OWN_VARIABLES
        ]

    @cached_property
    def variables(self) -> Variables:
        above = (self._files.units[path] for path in self._files.above(self.units[0].path))
        return Variables(self.units, Variables(unit for unit in above if "export" in unit.words))

    @cached_property
    def code(self) -> str:
        return "\n".join(each.text for each in self.statements)

    @cached_property
    def has_archives(self) -> bool:
        return bool(re.search(r"\.a(?![\w.])", self.code))

    @cached_property
    def has_amd_build(self) -> bool:
        paths = {path for unit in self.units for path in self._files.beside(unit.path)}
        return any(self._files.units[path].derived(_builds_for_amd, self.project) for path in paths)

    @cached_property
    def uses_cuda(self) -> bool:
        if self.has_amd_build:
            return False
        if not self.use.wants_hip or all(self.use.is_nvidia_side(os.path.dirname(each.path)) for each in self.units):
            return False
        return self._runs(compilers.NVCC) or flags.names_a_library(self.code) or bool(flags.ONLY_NVCC.search(self.code))

    @cached_property
    def offloads(self) -> bool:
        if self.has_amd_build:  # which may be one with OpenACC, and then needs OpenMP like the others
            had_cuda_fortran = self.use.was_cuda_fortran and bool(flags.TURNS_ON_CUDA_FORTRAN.search(self.code))
            had_openacc = flags.turns_on_openacc(self.code) and self.use.loses_openacc and self.use.has_directives
            return had_cuda_fortran or had_openacc
        if flags.TURNS_ON_OFFLOAD.search(self.code) or self._runs(compilers.NVHPC):
            return self.use.wants_offload
        # Only NVHPC has the modules that hipfort replaces, whatever wrapper it is called through.
        return self._runs(compilers.FORTRAN) and bool(self.own(self.use.hipfort_users) or ".cuf" in self.code.lower())

    @cached_property
    def calls_runtime(self) -> bool:
        """Whether host code may call HIP. NVHPC finds CUDA's headers and runtime with no flag that names them."""
        may_be_implied = self.offloads and not self.has_amd_build
        return self.uses_cuda or (may_be_implied and self.use.names_host_unit(self.code, self.folder))

    @cached_property
    def offloads_fortran(self) -> bool:
        return (
            self.offloads
            and bool(self.own(set(self.project.paths(Language.FORTRAN))))
            and self._runs(compilers.FORTRAN)
        )

    def _runs(self, compiler: re.Pattern[str]) -> bool:
        in_recipes = any(each.runs(compiler) for each in self.invocations)
        return in_recipes or any(self.holds(name, compiler) for name in self.compiler_variables)

    def holds(self, variable: str, compiler: re.Pattern[str]) -> bool:
        return any(map(compiler.fullmatch, self.variables.programs(f"$({variable})")))

    def offload_compiler_for(self, program: str) -> str:
        """The reference that takes the place of a compiler with OpenACC, if this is one or wraps one."""
        if self.offloads and compilers.MPI_WRAPPER.fullmatch(program):
            return f"$({OFFLOAD_COMPILERS[compilers.language_of(program)].replace('_', '_MPI')})"
        has_openacc = compilers.NVHPC.fullmatch(program) or (
            compilers.GCC.fullmatch(program) and "-fopenacc" in self.code
        )
        return f"$({OFFLOAD_COMPILERS[compilers.language_of(program)]})" if has_openacc and self.offloads else ""

    @cached_property
    def invocations(self) -> list[Invocation]:
        return [
            found for unit in self.units for each in unit.derived(statements_on_linux) for found in self._in(unit, each)
        ]

    def _in(self, unit: Source, statement: Statement) -> Iterator[Invocation]:
        for words in shell_commands(words_of(unit.text, statement.body)) if statement.kind is Kind.RECIPE else ():
            if program := self.variables.program_among(words):
                programs = self.variables.programs(program.text)
                found = Invocation(unit, statement, program, words[words.index(program) + 1 :], programs)
                if any(map(compilers.is_compiler, programs)):
                    yield found

    @cached_property
    def compiler_variables(self) -> set[str]:
        named = (name for name in self.variables.values if _COMPILER_NAME.fullmatch(name) or NVCC_NAME.fullmatch(name))
        run = (name for each in self.invocations for name in names_in(each.program.text))
        return self.variables.feeding([*named, *run])

    @cached_property
    def nvcc_variables(self) -> set[str]:
        """Those whose words reach nvcc's command line."""
        runs = (each for each in self.invocations if each.runs(compilers.NVCC))
        names = [name for each in runs for word in (each.program, *each.arguments) for name in names_in(word.text)]
        names += [name for name in self.compiler_variables if self.holds(name, compilers.NVCC)]
        names += _IMPLICIT_FLAGS * any(name in BUILT_IN for name in names)
        names += [name for name in self.variables.values if re.match(r"(?i)nvcc_?(?:fl|opt)|cu(?:da)?_?flags", name)]
        return self.variables.feeding(names)

    @cached_property
    def library_name_variables(self) -> set[str]:
        """Those that hold bare names, which get their `-l` elsewhere."""
        return self.variables.feeding(first or second for first, second in _BEHIND_DASH_L.findall(self.code))

    def given(self, invocation: Invocation, word: Word) -> list[str]:
        """What one argument may come to."""
        rule = invocation.statement.rule
        if not rule or not re.fullmatch(r"\$+[(]?[<^+?][)]?", word.text):
            return self.variables.words(word.text)
        if suffixes := re.fullmatch(r"(\.\w+)\.\w+", rule.name):
            return ["%" + suffixes[1]]
        return self.variables.words(rule.text.partition("|")[0])[: 1 if "<" in word.text else None]

    def all_given(self, invocation: Invocation) -> list[str]:
        """The words of the whole command, with those that the compiler's variable brings."""
        key = invocation.unit.path, invocation.program.start
        if key not in self._given:
            words = (invocation.program, *invocation.inputs)
            self._given[key] = [each for word in words for each in self.given(invocation, word)]
        return self._given[key]

    def always_gives(self, invocation: Invocation, word: str) -> bool:
        """Whether a command has a word in every configuration: itself, or in a variable that no test guards."""
        names = self.variables.feeding(names_in(invocation.statement.text))
        values = [each for each in self.statements if each.kind is Kind.ASSIGNMENT and each.name in names]
        reset = {each.name for each in values if each.test and each.operator != "+="}
        texts = [invocation.statement.text, *(each.text for each in values if not each.test and each.name not in reset)]
        return any(word in re.split(r"[\s,()]+", text) for text in texts)

    @cached_property
    def is_told_of_nvhpc(self) -> bool:
        """Whether it tests for one of NVHPC's compilers, which its user then names: `make CC=nvc`."""
        tests = " ".join(each.text for each in self.statements if each.kind is Kind.CONDITION)
        return self.offloads and any(map(compilers.NVHPC.fullmatch, re.findall(r"[\w+]+", tests)))

    def links(self, invocation: Invocation) -> bool:
        given = self.all_given(invocation)
        return _NO_LINKING.isdisjoint(given) and not any(word.endswith((")-c", "}-c")) for word in given)

    @cached_property
    def _keeps_to_its_folder(self) -> bool:
        reaches_out = re.search(r"(?<!\S)\.\./\S*(?:src|\.c)|VPATH|vpath", " ".join(unit.text for unit in self.units))
        return not reaches_out and any(path.startswith(self._prefix) for path in self.use.hip_units)

    def own(self, sources: set[str]) -> list[str]:
        """Those that this build may compile."""
        return [path for path in sources if path.startswith(self._prefix) or not self._keeps_to_its_folder]

    @cached_property
    def host_units(self) -> list[str]:
        return self.own(self.use.host_units)

    def leaves_to_make(self, compiler: str) -> bool:
        """Whether one of Make's built-in compilers runs, which `?=` does not replace."""
        is_set = any(each.name == compiler and each.operator not in ("", "?=") for each in self.statements)
        return not is_set and compiler in self.compiler_variables

    def has_rule_for(self, suffix: str) -> bool:
        """Whether a recipe takes the place of Make's built-in rule for such sources."""
        given = (word for each in self.invocations for word in self.all_given(each))
        return any(re.search(r"[%*]", word) and word.endswith(suffix) for word in given)


def _builds_for_amd(unit: Source, project: Project) -> bool:
    """As its authors wrote it: porter's own lines would hide their AMD branch."""
    original = project.records.originals.get(unit.path)
    return builds_for_amd((original and original.behind(unit.text, project.settings)) or unit.text)


def build_of(unit: Source, project: Project) -> Build | None:
    """None if there is nothing to port."""
    files = project.shared(Makefiles)
    paths = files.read_with(unit.path)
    if unit.path not in files.units or files.for_gpus.isdisjoint(paths):
        return None
    build = project.shared(Build, paths)
    return build if build.uses_cuda or build.offloads else None
