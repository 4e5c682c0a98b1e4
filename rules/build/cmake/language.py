"""The CUDA language becomes HIP, unless the build is for NVIDIA."""

from collections.abc import Iterator

from porter.frontends.cmake.commands import Argument, Command
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Source
from porter.vendors.project import Project

from ._project import cuda_commands, fix, hip_sections, replacing

LANGUAGE = Rule(
    "CMAKE101",
    "cmake-language",
    Severity.AUTOMATIC,
    why="CMake builds for AMD with its HIP language. porter_gpu.cmake makes the .cu files HIP sources, and gives them "
    "the flags, standard, generator expressions and separable compilation that the project sets for CUDA.",
    before="project(solver LANGUAGES CXX CUDA)",
    after="project(solver LANGUAGES CXX ${GPU_LANGUAGE})",
    example_file="CMakeLists.txt",
)

_TAKE_A_LANGUAGE_FIRST = ("check_language", "check_compiler_flag", "check_source_compiles", "check_linker_flag")
_TAKE_TEXT = ("DESCRIPTION", "HOMEPAGE_URL")
_LOADED = "CMAKE_CUDA_COMPILER_LOADED"


def check(unit: Source, project: Project) -> Iterator[Finding]:
    commands = cuda_commands(unit, project)
    lists = {value for each in commands if each.name in ("project", "enable_language") for value in each.values}
    for command in commands:
        for argument, text in _mentions(command, lists):
            message = f"{command.name}: the CUDA language -> HIP"
            sections = hip_sections(project, "language")
            yield fix(LANGUAGE, unit, project, argument.span.start, message, [replacing(argument, text)], sections)


def _mentions(command: Command, lists: set[str]) -> Iterator[tuple[Argument, str]]:
    values = ["", *command.values, ""]
    for before, argument, after in zip(values, command.arguments, values[2:], strict=False):
        if argument.value == _LOADED and command.name in ("if", "elseif"):
            yield argument, _LOADED.replace("CUDA", "${GPU_LANGUAGE}")
        elif "CUDA" in (names := argument.value.split(";")) and _is_a_language(command, before, after, lists):
            text = ";".join("${GPU_LANGUAGE}" if name == "CUDA" else name for name in names)
            is_quoted = argument.span.end - argument.span.start > len(argument.value)
            yield argument, f'"{text}"' if is_quoted else text


def _is_a_language(command: Command, before: str, after: str, lists: set[str]) -> bool:
    if command.name == "project":
        return bool(before) and before not in _TAKE_TEXT
    if command.name in ("set", "list"):
        variable = command.values[command.name == "list"] if len(command.arguments) > 1 else ""
        return bool(before) and f"${{{variable}}}" in lists
    return (
        command.name == "enable_language"
        or (command.name in _TAKE_A_LANGUAGE_FIRST and not before)
        or (before in ("LANGUAGE", "LINKER_LANGUAGE") and command.name.startswith("set_"))
        or (after == "IN_LIST" and "lang" in " ".join(command.values).lower())
    )
