"""OpenACC's package, flags and compilers become those for OpenMP offload."""

import re
from collections.abc import Iterator

from porter.frontends.cmake.commands import Argument, Command
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Source
from porter.toolchain.compilers import NVHPC
from porter.toolchain.flags import OFFLOAD_MACRO, ONLY_NVHPC, TURNS_ON_OFFLOAD, openacc_flag, rewrites, turns_on_openacc
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

from ._project import (
    commands_to_port,
    cuda_commands,
    fix,
    hip_sections,
    line_after,
    looks_for_cuda,
    only_for_nvidia,
    through_porter,
)

TRIGGERS = {"OpenACC*", "acc", "fopenacc", "hacc", "ta", "mp", "Minfo", "nvc", "nvfortran", "pgcc", "pgc", "pgf*"}
TRIGGERS |= {"cuda*", "Mcuda*", "cuf", "CUF", "r8", "Mr8", "i8"}

OFFLOAD = Rule(
    "CMAKE111",
    "cmake-openacc",
    Severity.AUTOMATIC,
    why="The directives are OpenMP now. porter_gpu.cmake picks Cray's or AMD's compilers unless you name others, and "
    "turns OpenACC's flags and targets into those for OpenMP offload.",
    before="find_package(OpenACC REQUIRED)",
    after="porter_find_package(OpenACC REQUIRED)",
    example_file="CMakeLists.txt",
)
FLAG = Rule(
    "CMAKE112",
    "cmake-openacc-flag",
    Severity.REVIEW,
    why="This flag of NVHPC's has no direct form for AMD's or Cray's compilers, or the build may not reach it.",
    before='set(CMAKE_C_FLAGS "-acc -gpu=managed")',
    by_hand="Do what the message says.",
    example_file="CMakeLists.txt",
)

_COMPILER = re.compile(r"CMAKE_(?:C|CXX|Fortran)_COMPILER")
_TESTS_FOR_NVHPC = re.compile(r"COMPILER.*(?:NVHPC|PGI|nvc|nvfortran|pgf|pgc)")
_TESTS_FOR_GCC = re.compile(r"COMPILER.*GNU")
_SETS_KINDS = re.compile(r"(?<![\w-])-(?:M?r8|i8)\b")
_AMD_FORTRAN = '(ON_AMD AND CMAKE_Fortran_COMPILER_ID MATCHES "Flang|Cray")'
_TAKE_FLAGS = re.compile(
    r"set(?:_\w+)?|list|string|(?:add|target)_(?:compile_options|link_\w+|definitions)|link_libraries"
)


def check(unit: Source, project: Project) -> Iterator[Finding]:
    use = project.shared(BuildNeeds)
    if not use.wants_offload:
        return
    wanted = (
        TURNS_ON_OFFLOAD.search(unit.text)
        or ONLY_NVHPC.search(unit.text)
        or (_SETS_KINDS.search(unit.text) and _TESTS_FOR_NVHPC.search(unit.text))
        or re.search(r"OpenACC|\.(?:cuf|CUF)\b", unit.text)
    )
    if not (wanted or any(map(NVHPC.fullmatch, unit.words))):
        return
    commands = commands_to_port(
        unit, project, despite_amd_build=use.was_cuda_fortran or (use.loses_openacc and _has_openacc(unit))
    )

    sections = ["offload", *(["hipfort"] if use.has_fortran_support else [])]
    if use.host_units and cuda_commands(unit, project) and not project.shared(looks_for_cuda):
        sections += hip_sections(project, "implied_runtime")

    def offload(command: Command, message: str, edits: list[Edit]) -> Finding:
        return fix(OFFLOAD, unit, project, command.span.start, message, edits, sections)

    for command, following in zip(commands, [*commands[1:], None], strict=False):
        if command.name.endswith("find_package") and command.first == "OpenACC":
            edits = [] if command.name.startswith("porter_") else [through_porter(unit, command)]
            if edits and use.needs_offload_macro:
                edits.append(line_after(unit, command, "porter_mark_offload_flags()"))
            yield offload(command, "OpenACC -> OpenMP offload", edits)
        elif _asks_for_package(command):
            yield offload(command, "OpenACC -> OpenMP offload", [])
        elif _names_a_compiler(command, bool(wanted)):
            yield offload(command, f"{command.values[1]} is for the NVIDIA build", only_for_nvidia(unit, command))
        elif _TAKE_FLAGS.fullmatch(command.name) and _has_openacc_flags(command):
            variable = _variable_set_by(command)
            is_done = following and (following.name, following.first) == ("porter_translate_flags", variable)
            edits = []
            if variable and not is_done:
                edits.append(line_after(unit, command, f"porter_translate_flags({variable})"))
            edits += _macro_definitions(unit, command) if use.needs_offload_macro else []
            yield offload(command, "OpenACC's flags -> those for OpenMP offload", edits)
            yield from _doubtful_flags(unit, command)
        elif use.was_cuda_fortran and any(value.lower().endswith(".cuf") for value in command.values):
            yield offload(command, "a .cuf file is compiled as Fortran with OpenMP offload", [])
    conditions = {test.span: (test, _AMD_FORTRAN) for test in _tests_for_kinds(unit, commands)}
    conditions |= {test.span: (test, "ON_AMD") for test in _compiler_tests(commands)}
    for test, condition in conditions.values():
        edits = [
            Edit.insert(test.arguments[0].span.start, f"{condition} OR ("),
            Edit.insert(test.arguments[-1].span.end, ")"),
        ]
        yield offload(test, "the AMD build takes this branch, with its flags translated", edits)
    for test, (first, last) in _refusals(commands) if _has_openacc(unit) else ():
        edits = [Edit.insert(first.span.start, "(ON_AMD OR "), Edit.insert(last.span.end, ")")]
        yield offload(test, "AMD's compilers pass this test for NVIDIA's", edits)


def _asks_for_package(command: Command) -> bool:
    """Through a macro, such as `ecbuild_add_option(... REQUIRED_PACKAGES OpenACC)`."""
    is_about_packages = "package" in " ".join([command.name, *command.values]).lower()
    return is_about_packages and any(value.split()[:1] == ["OpenACC"] for value in command.values)


def _has_openacc(unit: Source) -> bool:
    return turns_on_openacc(unit.text) or bool(re.search(r"(?i:find_package)\s*\(\s*OpenACC\b", unit.text))


def _macro_definitions(unit: Source, command: Command) -> list[Edit]:
    if OFFLOAD_MACRO in unit.text[slice(*command.span)]:
        return []
    switches = re.compile(rf"(?:{TURNS_ON_OFFLOAD.pattern})[^\s;>\")]*").finditer(unit.text, *command.span)
    is_one_string = command.name in ("set", "string", "set_target_properties")
    separator = " " if is_one_string or '"' not in unit.text[slice(*command.span)] else ";"
    return [Edit.insert(each.end(), f"{separator}-D{OFFLOAD_MACRO}") for each in switches]


def _names_a_compiler(command: Command, has_openacc: bool) -> bool:
    if command.name != "set" or len(command.arguments) < 2 or not _COMPILER.fullmatch(command.first):
        return False
    program = command.values[1].rpartition("/")[2]
    return bool(NVHPC.fullmatch(program) or (has_openacc and re.match(r"gcc|g\+\+|gfortran", program)))


def _has_openacc_flags(command: Command) -> bool:
    text = " ".join(command.values)
    for_nvhpc = any(_TESTS_FOR_NVHPC.search(" ".join(block.values)) for block in command.blocks)
    has_others = for_nvhpc or re.search(r"(?<![\w-])-(?:fast\b|M[a-z]|Kieee|r8\b)", text)
    return bool(
        TURNS_ON_OFFLOAD.search(text)
        or ONLY_NVHPC.search(text)
        or (has_others and any(rewrites(_words(command), openacc_flag)))
    )


def _words(command: Command) -> list[str]:
    return re.split(r"[\s;>]+|:(?=-)", " ".join(command.values))


def _variable_set_by(command: Command) -> str:
    if command.name == "set" and "PARENT_SCOPE" not in command.values:
        return command.first
    return command.values[1] if command.name in ("list", "string") and command.first.endswith("PEND") else ""


def _doubtful_flags(unit: Source, command: Command) -> Iterator[Finding]:
    words = _words(command)
    for rewrite in rewrites(words, openacc_flag):
        if rewrite.advice:
            severity = Severity.MANUAL if rewrite.amd is None else Severity.REVIEW
            yield FLAG.at(unit, command.span.start, f"{words[rewrite.first]}: {rewrite.advice}", severity=severity)
    if TURNS_ON_OFFLOAD.search(text := " ".join(command.values)) and "COMPILER_ID:" in text:
        message = "AMD's and Cray's compilers do not match this generator expression; add $<BOOL:${ON_AMD}> to it."
        yield FLAG.at(unit, command.span.start, message, severity=Severity.MANUAL)


def _compiler_tests(commands: list[Command]) -> list[Command]:
    """The branches that turn on OpenACC for NVHPC alone, or failing those for GCC alone."""
    guards = {
        block.span: block
        for command in commands
        if TURNS_ON_OFFLOAD.search(" ".join(command.values))
        for block in command.blocks
        if block.name in ("if", "elseif")
    }
    for pattern in (_TESTS_FOR_NVHPC, _TESTS_FOR_GCC):
        if tests := [block for block in guards.values() if pattern.search(" ".join(block.values))]:
            return [test for test in tests if test.first not in ("ON_AMD", "NOT")]
    return []


def _refusals(commands: list[Command]) -> Iterator[tuple[Command, tuple[Argument, Argument]]]:
    """The branches that stop, or switch an option off, for all compilers but NVHPC; and the ends of that comparison."""
    for test in (each for each in commands if each.name in ("if", "elseif") and "ON_AMD" not in each.values):
        body = [each for each in commands if each.within is test]
        if not any(map(_refuses, body)) or not all(_refuses(each) or each.name == "message" for each in body):
            continue
        words = [each for each in test.arguments if each.value not in ("(", ")")]
        for before, first, _, last in zip(words, words[1:], words[2:], words[3:], strict=False):
            if (
                before.value == "NOT"
                and "COMPILER" in first.value
                and _TESTS_FOR_NVHPC.search(f"COMPILER {last.value}")
            ):
                yield test, (first, last)


def _refuses(command: Command) -> bool:
    is_switched_off = command.name == "set" and command.values[1:2] in (["OFF"], ["FALSE"], ["NO"], ["0"])
    return is_switched_off or command.name == "return" or command.first in ("FATAL_ERROR", "SEND_ERROR")


def _tests_for_kinds(unit: Source, commands: list[Command]) -> list[Command]:
    """The branches that widen `real` or `integer` for NVHPC, in a file that knows neither of AMD's compilers."""
    if re.search(r"Flang|Cray", unit.text):
        return []
    return [
        block
        for command in commands
        if _SETS_KINDS.search(" ".join(command.values))
        for block in command.blocks
        if block.name in ("if", "elseif") and block.first not in ("ON_AMD", "NOT")
        if _TESTS_FOR_NVHPC.search(" ".join(block.values))
    ]
