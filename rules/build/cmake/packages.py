"""Searches for the CUDA toolkit and its libraries are answered from ROCm."""

import os
import re
from collections.abc import Iterator

from porter.frontends.cmake.commands import Command
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Source
from porter.paths import is_borrowed, spelled
from porter.toolchain.flags import library_flag, library_named
from porter.toolchain.tables import NO_TWIN, Library
from porter.vendors.project import Project

from ._project import cuda_commands, fix, hip_sections, looks_for_cuda, only_for_nvidia, through_porter

TOOLKIT = Rule(
    "CMAKE102",
    "cmake-toolkit",
    Severity.AUTOMATIC,
    why="There is no CUDA toolkit on an AMD machine. porter_gpu.cmake sets the same variables from ROCm, links AMD's "
    "library for each of NVIDIA's, and gives host code HIP's include path and platform macro.",
    before="find_package(CUDAToolkit REQUIRED)",
    after="porter_find_package(CUDAToolkit REQUIRED)",
    example_file="CMakeLists.txt",
)
FIND_CUDA = Rule(
    "CMAKE103",
    "cmake-findcuda",
    Severity.AUTOMATIC,
    why="FindCUDA knows only nvcc. porter_gpu.cmake has its variables and its cuda_add_* commands, done with "
    "CMake's HIP language.",
    before="find_package(CUDA REQUIRED)\ncuda_add_executable(solver solver.cu)",
    after="porter_find_package(CUDA REQUIRED)",
    example_file="CMakeLists.txt",
)
NO_LIBRARY = Rule(
    "CMAKE104",
    "cmake-no-library",
    Severity.MANUAL,
    why="AMD has no library or package that can take this one's place at link time.",
    before="target_link_libraries(solver CUDA::nppc)",
    by_hand="Port the calls, and put the library under `if(NOT ON_AMD)`.",
    example_file="CMakeLists.txt",
)

_PACKAGES = {
    "nvidiacutlass": "Its counterpart is Composable Kernel, with another API.",
    "nvhpc": "Use the packages of hipBLAS, hipFFT and their kin.",
}
_OF_CCCL = ("CCCL", "Thrust", "CUB")
_BRINGS_CCCL = re.compile(
    r"(?i)(?:cpmaddpackage|cpmfindpackage) (?:NAME |gh:nvidia/)(?:cccl|thrust|cub)(?![\w-])"
    r"|(?:fetchcontent_makeavailable |add_subdirectory (?:\S*/)?)(?:cccl|thrust|cub)$"
)
_LINKING = ("target_link_libraries", "link_libraries")
_SEARCH_KEYWORDS = re.compile(r"HINTS|PATHS|PATH_SUFFIXES|DOC")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    for command in cuda_commands(unit, project):
        name = command.name.removeprefix("porter_")
        if name == "find_package" or (name == "include" and command.first.startswith("FindCUDA")):
            yield from _package(unit, project, command)
        elif name in ("find_library", "find_path"):
            yield from _search(unit, project, command)
        elif name in (*_LINKING, "set", "list"):
            yield from _libraries(unit, project, command)
        elif _BRINGS_CCCL.match(" ".join([name, *command.values])) and not _is_own_folder(unit, project, command):
            message = "on AMD, rocThrust and hipCUB take the place of this copy"
            edits, sections = only_for_nvidia(unit, command), hip_sections(project, "cccl")
            yield fix(TOOLKIT, unit, project, command.span.start, message, edits, sections)


def _is_own_folder(unit: Source, project: Project, command: Command) -> bool:
    """Projects also keep their own code for Thrust in a folder of that name."""
    folder = os.path.join(os.path.dirname(unit.path), command.first, "")
    return command.name == "add_subdirectory" and not is_borrowed(folder, project.root)


def _package(unit: Source, project: Project, command: Command) -> Iterator[Finding]:
    start, package = command.span.start, command.first
    edits = [] if command.name.startswith("porter_") else [through_porter(unit, command)]
    if command.name == "include" and "/" in package:
        edits, package = only_for_nvidia(unit, command), "CUDA"
    elif command.name == "include":
        package = package.removeprefix("Find").removesuffix(".cmake")
        edits = [Edit(*command.span, f"porter_find_package({package})")]
    if package == "CUDAToolkit":
        yield fix(TOOLKIT, unit, project, start, "the CUDA toolkit -> ROCm", edits, hip_sections(project, "toolkit"))
    elif package in _OF_CCCL:
        yield fix(TOOLKIT, unit, project, start, f"{package} -> ROCm's", edits, hip_sections(project, "cccl"))
    elif package == "CUDA":
        yield fix(FIND_CUDA, unit, project, start, "FindCUDA -> HIP", edits, hip_sections(project, "findcuda"))
        if any(block.name == "function" for block in command.blocks) and not project.shared(_enables_cuda_at_top):
            message = "CMake cannot enable HIP in a function: call enable_language(${GPU_LANGUAGE}) outside it first."
            yield FIND_CUDA.at(unit, start, message, severity=Severity.MANUAL)
    elif not _is_for_nvidia(command):
        library = library_named(package.lower())
        if advice := _PACKAGES.get(package.lower(), library.advice if library else ""):
            yield NO_LIBRARY.at(unit, start, f"ROCm has no package {package}. {advice}", subject=package)


def _search(unit: Source, project: Project, command: Command) -> Iterator[Finding]:
    names = _SEARCH_KEYWORDS.split(" ".join(command.values[1:]))[0].split()
    if command.name.endswith("find_path"):
        has_twin = any((header := project.catalog.header(name)) and header.target for name in names)
    else:
        has_twin = any((library := library_named(name)) and library.amd != NO_TWIN for name in names)
    if has_twin:
        edits = [] if command.name.startswith("porter_") else [through_porter(unit, command)]
        message = f"{command.first}: found in ROCm"
        yield fix(TOOLKIT, unit, project, command.span.start, message, edits, hip_sections(project, "searches"))
    elif command.name == "find_library" and not _is_for_nvidia(command):
        for name, library in [(name, library) for name in names if (library := library_named(name))][:1]:
            yield NO_LIBRARY.at(unit, command.span.start, f"ROCm has no library {name}. {library.advice}", subject=name)


def _libraries(unit: Source, project: Project, command: Command) -> Iterator[Finding]:
    said = set()
    for argument in command.arguments[1:]:
        library = _library_in(argument.value, command.name in _LINKING)
        if library is None or library in said or _is_for_nvidia(command):
            continue
        said.add(library)
        if library.amd == NO_TWIN:
            message = f"{argument.value} has no AMD twin to link. {library.advice}"
            yield NO_LIBRARY.at(unit, argument.span.start, message, subject=argument.value)
        elif not project.shared(looks_for_cuda):
            message = f"{argument.value} -> {library.amd}"
            yield fix(TOOLKIT, unit, project, argument.span.start, message, [], hip_sections(project, "runtime"))


def _library_in(value: str, is_linked: bool) -> Library | None:
    if named := re.fullmatch(r"CUDA::(\w+)|\$\{CUDA_(\w+)_LIBRARY\}|-l([\w-]+)", value):
        return library_named(named[1] or named[2] or named[3])
    if is_linked and library_flag([value], 0):
        value = value.rpartition("/lib")[2].partition(".")[0]
    return library_named(value) if is_linked else None


def _enables_cuda_at_top(project: Project) -> bool:
    """Whether the top CMakeLists.txt turns the language on by itself, which a function cannot."""
    path = spelled(os.path.join(project.root, "CMakeLists.txt"))
    for command in cuda_commands(project.unit(path), project) if path in project.files else ():
        finds = command.name.endswith("find_package") and command.first == "CUDA"
        enables = command.name in ("project", "enable_language") and {"CUDA", "${GPU_LANGUAGE}"} & set(command.values)
        if (finds or enables) and not any(block.name == "function" for block in command.blocks):
            return True
    return False


def _is_for_nvidia(command: Command) -> bool:
    return any(block.values[:2] == ["NOT", "ON_AMD"] for block in command.blocks)
