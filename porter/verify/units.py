"""Which files to compile, as what, and with which of the project's flags."""

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from porter.configuration.scope import is_left_out
from porter.errors import UnreadableError
from porter.frontends.c.unit import CUnit
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.source import Language, Source
from porter.project.closures import reachable
from porter.project.compile_commands import INCLUDE_FLAGS
from porter.toolchain import flags
from porter.vendors.build_needs import BuildNeeds, has_offload_directives
from porter.vendors.project import Project
from porter.verify.compilers import Kind

# Only flags that decide what a source means. Others may write files, or load code into the compiler.
_MEANINGFUL = re.compile(
    r"-(?:[IDU]|isystem|iquote|idirafter|include/|std=(?:c|gnu)).+|-pthread|-cpp|-m(?:arch=|avx|s+e|fma|bmi|f16c)[\w.-]*"
    r"|-f(?:openmp|gpu-rdc|permissive|(?:un)?signed-char|(?:free|fixed)-form|default-\w+-8|fixed-line-length=\d+)"
    r"|-munsafe-fp-atomics|--gpu-max-threads-per-block=\d+|-ffast-math",  # these decide what kernels cost
    re.S,
)
_SOURCE = re.compile(r"\.(?:c|cc|cpp|cxx|c\+\+|cu|hip|f|for|ftn|f77|f90|f95|f03|f08|f18|fpp|cuf)$", re.I)
_OPENACC = r"(?im)^[ \t]*(?:#[ \t]*pragma[ \t]+|[!c*]\$)acc\b"
_GPU_MODULE = re.compile(r"hipfort|porter_|cudafor|cublas|cufft|openacc")
_VALUED_MACRO = r"""(?<![\w-])-D ?(\w+)=([\w.+-]+)(?=[\s;"')]|$)"""


class Unit(NamedTuple):
    path: str
    kind: Kind
    flags: list[str]
    after: tuple[str, ...] = ()  # the units whose Fortran modules it uses
    openacc_line: int = 0  # of a directive, if it has OpenACC and no OpenMP offload


class Units:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._database = project.compile_commands
        self._folders: dict[str, list[str]] = {}
        self._macros: dict[str, list[str]] = {}

    def all(self) -> list[Unit]:
        units = [*self._c_units(), *self._fortran_units()]
        project = self._project
        # Fortran needs the modules that it uses, wherever they lie.
        units = [each for each in units if each.kind is Kind.FORTRAN or each.path in project.asked]
        return [each for each in units if not (project.is_whole and is_left_out(each.path, project))]

    def _c_units(self) -> list[Unit]:
        project, index = self._project, self._project.index
        hip = project.shared(BuildNeeds).hip_units
        offloading: set[str] = set()
        with_kernels: set[str] = set()
        unported = {}
        for unit in project.units(Language.C):
            if "pragma" in unit.text and has_offload_directives(unit.text):
                offloading |= index.seen_by(unit.path)
            elif line := _openacc_line(unit):
                unported[unit.path] = line
            if not unit.path.endswith(".c") and _has_kernels(unit):
                with_kernels.add(unit.path)
        units = []
        for path in sorted((hip | offloading | unported.keys()) & project.files.keys() - project.nvidia_side):
            is_included = len(index.seen_by(path)) > 1
            if path in self._database or (_SOURCE.search(path) and not is_included):
                is_hip = path.endswith((".cu", ".hip")) or path in with_kernels or self._is_built_as_gpu_code(path)
                kind = Kind.HIP if is_hip else Kind.OPENMP if path in offloading or path in unported else Kind.HOST
                units.append(Unit(path, kind, self._flags(path, index.sees(path)), (), unported.get(path, 0)))
        return units

    def _is_built_as_gpu_code(self, path: str) -> bool:
        if path not in self._database or path.endswith(".c"):
            return False
        command = " ".join(self._database.words(path))
        return re.search(r"^\S*hipcc|-x ?(?:hip|cu)", command) is not None

    def _fortran_units(self) -> list[Unit]:
        sources = [each for each in self._project.units(Language.FORTRAN) if isinstance(each, FortranUnit)]
        for support in self._project.shared(BuildNeeds).fortran_modules:
            with suppress(UnreadableError):
                modules = self._project.unit(support, Language.FORTRAN)
                sources += [modules] if isinstance(modules, FortranUnit) else []
        included = {path for each in sources for path in self._included_by(each)}
        sources = [each for each in sources if _SOURCE.search(each.path) and each.path not in included]
        homes: dict[str, list[str]] = {}
        for source in sources:
            for module in re.findall(r"(?m)^[ \t]*module[ \t]+(\w+)[ \t\r]*(?:$|;)", source.code):
                homes.setdefault(module, []).append(source.path)
        after = {source.path: _modules_used(source, homes) for source in sources}
        wanted = reachable((source.path for source in sources if self._is_for_gpus(source)), after)
        return [
            Unit(each.path, Kind.FORTRAN, self._fortran_flags(each), tuple(after[each.path]), _openacc_line(each))
            for each in sources
            if each.path in wanted
        ]

    def _is_for_gpus(self, source: FortranUnit) -> bool:
        return (
            has_offload_directives(source.text)
            or bool(_openacc_line(source))
            or any(_GPU_MODULE.match(use.module) for use in source.use_statements)
        )

    def _included_by(self, source: FortranUnit) -> list[str]:
        return [path for each in source.includes if (path := self._project.resolve_include(source.path, each.header))]

    def _fortran_flags(self, source: FortranUnit) -> list[str]:
        folders = [f"-I{os.path.abspath(os.path.dirname(path))}" for path in self._included_by(source)]
        if self._project.shared(BuildNeeds).was_cuda_fortran:
            folders += ["-D_CUDA", *(["-x", "f95", "-ffree-form"] if source.path.lower().endswith(".cuf") else [])]
        return [*self._flags(source.path, set()), *folders, *(["-cpp"] if source.directives else [])]

    def _flags(self, path: str, seen: set[str]) -> list[str]:
        named = [f"-I{os.path.abspath(folder)}" for folder in self._project.settings.include_dirs]
        if path not in self._database:
            # In the order of the files, so that a unit's own includes decide first.
            found = (flag for each in (path, *sorted(seen)) for flag in self._folders_for(each))
            return [
                *named,
                *dict.fromkeys(found),
                *self._macros_near(os.path.dirname(path)),
            ]
        words = flags.for_amd(self._database.words(path)[1:], flags.openacc_flag)
        return [*named, *(word for word in words if _MEANINGFUL.fullmatch(word) and not _is_toolkit_folder(word))]

    def _folders_for(self, path: str) -> list[str]:
        """Flags that make a file's includes find the project's headers, and hide no more of the system's than that."""
        if path not in self._folders:
            self._folders[path] = []
            try:
                unit = self._project.unit(path)
            except UnreadableError:
                return []
            for include in unit.includes if isinstance(unit, CUnit) else ():
                found = self._project.index.resolve(path, include.header, include.quoted)
                beside = os.path.join(os.path.dirname(path), include.header)
                if found and not (include.quoted and os.path.isfile(beside)):
                    folder = os.path.abspath(found).removesuffix(os.path.normpath(include.header))
                    self._folders[path].append(("-iquote" if include.quoted else "-I") + folder)
        return self._folders[path]

    @cached_property
    def _build_files(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for unit in self._project.units(Language.CMAKE, Language.MAKE):
            by_folder.setdefault(os.path.dirname(unit.path), []).append(re.sub(r"#.*", "", unit.text))
        return by_folder

    def _macros_near(self, folder: str) -> list[str]:
        """The macros to which the nearest build files give just one value. Switches need a database."""
        if folder not in self._macros:
            parent = os.path.dirname(folder)
            pairs = set(re.findall(_VALUED_MACRO, " ".join(self._build_files.get(folder, ()))))
            values = dict(pairs)
            doubtful = {name for name, value in pairs if values[name] != value}
            own = sorted(f"-D{name}={value}" for name, value in pairs if name not in doubtful)
            self._macros[folder] = [*(self._macros_near(parent) if parent != folder else ()), *own]
        return self._macros[folder]


def _has_kernels(unit: Source) -> bool:
    if not isinstance(unit, CUnit) or unit.is_header or not re.search(r"__global__|__device__|<<<|thrust/", unit.text):
        return False
    return bool(unit.uses(("__global__", "__device__", "thrust")) or unit.launches)


def _openacc_line(unit: Source) -> int:
    directive = re.search(_OPENACC, unit.text) if "acc" in unit.text or "ACC" in unit.text else None
    return unit.locate(directive.end())[0] if directive and not has_offload_directives(unit.text) else 0


def _modules_used(source: FortranUnit, homes: dict[str, list[str]]) -> list[str]:
    """Of several files with one module, the nearest."""
    names = [use.module for use in source.use_statements] + re.findall(r"\bsubmodule\s*\(\s*(\w+)", source.code)
    nearest = (
        max(homes[name], key=lambda path: len(os.path.commonprefix([path, source.path])))
        for name in names
        if name in homes
    )
    return sorted(set(nearest) - {source.path})


def _is_toolkit_folder(word: str) -> bool:
    """With NVIDIA's headers in reach, a unit that still includes them could pass."""
    folder = next((word[len(flag) :] for flag in INCLUDE_FLAGS if word.startswith(flag)), "")
    return bool(folder) and any(os.path.exists(f"{folder}/{mark}") for mark in ("driver_types.h", "../driver_types.h"))
