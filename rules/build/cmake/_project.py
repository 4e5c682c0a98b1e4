"""Which CMake files are porter's to change, and the lines that bring in porter_gpu.cmake."""

import os
import re
from collections.abc import Iterable

from porter.frontends.cmake.commands import Argument, Command, commands_of
from porter.ir.findings import Edit, Finding, Rank, Rule
from porter.ir.source import BYTE_EXACT, Language, Source
from porter.paths import project_folders
from porter.toolchain.amd_builds import builds_for_amd
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

SUPPORT_FILE = "porter_gpu.cmake"
_OTHER_SYSTEM = re.compile(r"(?:WIN32|MSVC|APPLE|CYGWIN|MINGW|\S*SYSTEM_NAME\S* \w+ (?:Windows|Darwin))(?: AND |$)")
_FINDS_CUDA = re.compile(r"(?i)(?:find_package|enable_language|project)\s*\([^)]*(?:\bCUDA(?:Toolkit)?\b|GPU_LANGUAGE)")
_CMAKES_OWN_MODULE = re.compile(r"(?:^|/)(?:FindCUDA(?:Toolkit)?|FindOpenACC|select_compute_arch)\.cmake$|/FindCUDA/")


def _folders_with_an_amd_build(project: Project) -> set[str]:
    """A module speaks for the nearest CMakeLists.txt above it."""
    lists = {os.path.dirname(path) for path in project.paths(Language.CMAKE) if path.lower().endswith("lists.txt")}
    return {
        next((folder for folder in _folders_above(unit.path) if folder in lists), os.path.dirname(unit.path))
        for unit in project.units(Language.CMAKE)
        if builds_for_amd(unit.text)
    }


def _folders_above(path: str) -> list[str]:
    folders = [os.path.dirname(path)]
    while folders[-1] != (parent := os.path.dirname(folders[-1])):
        folders.append(parent)
    return folders


def commands_to_port(unit: Source, project: Project, despite_amd_build: bool = False) -> list[Command]:
    """None of a template, of a copy of CMake's own modules, or of a project that builds for AMD already."""
    if unit.path.endswith(".in") or _CMAKES_OWN_MODULE.search(unit.path):
        return []
    if not despite_amd_build and not project.shared(_folders_with_an_amd_build).isdisjoint(_folders_above(unit.path)):
        return []
    return unit.derived(commands_of)


def cuda_commands(unit: Source, project: Project) -> list[Command]:
    use = project.shared(BuildNeeds)
    if not use.wants_hip or use.is_nvidia_side(os.path.dirname(unit.path)):
        return []
    return [each for each in commands_to_port(unit, project) if not any(map(_is_for_another_system, each.blocks))]


def _is_for_another_system(block: Command) -> bool:
    alternatives = " ".join(block.values).split(" OR ")
    return block.name in ("if", "elseif") and all(map(_OTHER_SYSTEM.match, alternatives))


def looks_for_cuda(project: Project) -> bool:
    return any(_FINDS_CUDA.search(unit.text) for unit in project.units(Language.CMAKE))


def hip_sections(project: Project, *sections: str) -> list[str]:
    """These sections of the support file, and those that the sources call for."""
    use = project.shared(BuildNeeds)
    wanted = {"nvidia_platform": project.settings.style != "header", "cxx17": use.need_cxx17, "roctx": use.need_roctx}
    wanted["hipfort"] = use.has_fortran_support
    launcher = ["thrust_on_host", *use.stand_in_sections] if use.need_cxx17 & use.host_units else []
    return [*sections, *(section for section, is_wanted in wanted.items() if is_wanted), *launcher]


def fix(
    rule: Rule, unit: Source, project: Project, offset: int, message: str, edits: Iterable[Edit], sections: list[str]
) -> Finding:
    """A finding whose edits lean on sections of the support file, and perhaps on those of other packs after them."""
    needs = [section if "/" in section else f"cmake/{section}" for section in sections]
    inclusion = unit.derived(_inclusion, project, project.support.path_for(needs[0]))
    return rule.at(unit, offset, message, [*inclusion, *edits], needs=needs)


def _inclusion(unit: Source, project: Project, support: str) -> list[Edit]:
    commands = unit.derived(commands_of)
    if any(command.name == "include" and command.first.endswith(SUPPORT_FILE) for command in commands):
        return []
    after_version = commands[0].name == "cmake_minimum_required" and len(commands) > 1
    first = commands[int(after_version)].span.start
    line_end = unit.line_at(commands[0].span.end - 1).end
    offset = line_end if after_version and line_end <= first else first - len(indent_before(unit, first))
    path = os.fsencode(os.path.relpath(support, os.path.dirname(unit.path) or ".")).decode(BYTE_EXACT)
    lines = (
        f'set(OFFLOAD_ARCH {project.site.architecture} CACHE STRING "The AMD GPU to build for")\n'
        f'include("${{CMAKE_CURRENT_LIST_DIR}}/{path}")  # -DHIP_PLATFORM=amd or nvidia chooses the vendor\n'
    )
    above = project_folders(os.path.dirname(unit.path) or ".")[1:]
    is_inner = any(os.path.exists(os.path.join(folder, "CMakeLists.txt")) for folder in above)
    is_top = any(command.name == "project" for command in commands) and not is_inner
    names = [command.name for command in commands]
    if is_top and "cmake_minimum_required" not in names[: names.index("project")]:
        lines += "if(ON_AMD)\n  cmake_policy(SET CMP0012 NEW)  # which ROCm's packages rely on\nendif()\n"
    return [Edit.insert(offset, lines, Rank.SUPPORT)]


def indent_before(unit: Source, offset: int) -> str:
    before = unit.text[unit.line_at(offset).start : offset]
    return "" if before.strip() else before


def replacing(argument: Argument, text: str) -> Edit:
    return Edit(*argument.span, text)


def through_porter(unit: Source, command: Command) -> Edit:
    """Makes `find_package` and its kin the support file's command of the same name."""
    return Edit.insert(command.span.start, "PORTER_" if unit.text[command.span.start].isupper() else "porter_")


def only_for_nvidia(unit: Source, command: Command) -> list[Edit]:
    if command.within and command.within.values == ["NOT", "ON_AMD"]:
        return []
    indent = indent_before(unit, command.span.start)
    return [
        Edit.insert(command.span.start, f"if(NOT ON_AMD)\n{indent}  "),
        line_after(unit, command, "endif()"),
    ]


def line_after(unit: Source, command: Command, text: str) -> Edit:
    """A comment at the end of the command's line stays with it."""
    rest = re.compile(r"[ \t]*#(?!\[)[^\r\n]*|").match(unit.text, command.span.end)
    assert rest
    return Edit.insert(rest.end(), f"\n{indent_before(unit, command.span.start)}{text}")
