"""Which headers a CMake project installs, so that a support file can go with those that need it."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from porter.errors import UnreadableError
from porter.frontends.cmake.commands import Argument, Command, commands_of
from porter.frontends.surroundings import Surroundings
from porter.ir.source import Language, Source
from porter.paths import lies_in, spelled

_KEYWORD = r"[A-Z_]+"
_OWN_FOLDER = r"\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}"
_PROJECTS_FOLDER = r"\$\{\w+_SOURCE_DIR\}"
_VARIABLE = r"\$\{([\w.-]+)\}"
_MOST_VALUES = 10_000


class Install(NamedTuple):
    """One argument that names files or a folder to install."""

    build: str  # the CMake file
    command: Command
    argument: Argument
    headers: dict[str, str]  # those that it takes, each with the folder in which its support file must lie
    takes_folder: bool
    is_understood: bool  # False if a variable in it cannot be followed


def installs_of(project: Surroundings) -> list[Install]:
    """Use through `project.shared`."""
    builds = [unit for unit in project.units(Language.CMAKE) if not unit.path.endswith(".in")]
    found: list[Install] = []
    for unit in (unit for unit in builds if re.search(r"(?i)install\s*\(|PUBLIC_HEADER|FILE_SET", unit.text)):
        try:
            found += _Reader(unit, builds, project.paths(Language.C)).installs()
        except UnreadableError:
            continue  # reported with the file
    return found


def support_folders(project: Surroundings) -> dict[str, str]:
    """By installed header, the folder for its support files. Use through `project.shared`."""
    return {header: folder for each in reversed(project.shared(installs_of)) for header, folder in each.headers.items()}


class _Reader:
    """Follows the variables that one file sets, in the order of its text."""

    def __init__(self, unit: Source, builds: list[Source], sources: list[str]) -> None:
        self._unit = unit
        self._sources = sources
        self._known = set(sources)
        self._folder = os.path.abspath(os.path.dirname(unit.path))
        tops = (each for each in builds if re.search(r"(?im)^\s*project\s*\(", each.text))
        above = [os.path.dirname(each.path) for each in tops if lies_in(unit.path, os.path.dirname(each.path))]
        self._top = os.path.abspath(max(above, key=len, default=self._folder))
        self._variables: dict[str, list[str]] = {}

    def installs(self) -> Iterator[Install]:
        for command in self._unit.derived(commands_of):
            self._follow(command)
            if command.name == "install" and command.first == "DIRECTORY":
                yield from (self._of_folder(command, each) for each in _after(command, "DIRECTORY"))
            elif command.name == "install" or "FILE_SET" in command.values:
                yield from (self._of_files(command, each) for each in _after(command, "FILES"))
            elif command.name == "set_target_properties":
                yield from (self._of_files(command, each) for each in _after(command, "PUBLIC_HEADER")[:1])

    def _follow(self, command: Command) -> None:
        values = command.values
        if command.name == "set" and values:
            self._variables[values[0]] = self._expanded(values[1:])
        elif command.name == "project" and values:
            self._variables["PROJECT_NAME"] = values[:1]
        elif command.name == "list" and command.first == "APPEND" and len(values) > 1:
            self._variables[values[1]] = self._expanded([*self._variables.get(values[1], ()), *values[2:]])
        elif command.name == "file" and command.first.startswith("GLOB") and len(values) > 1:
            patterns = [self._located(each) for each in self._expanded(values[2:]) if "*" in each]
            is_deep = command.first == "GLOB_RECURSE"
            matches = (path for path in self._sources if any(_is_globbed(path, each, is_deep) for each in patterns))
            self._variables[values[1]] = [os.path.abspath(path) for path in matches]

    def _expanded(self, values: list[str]) -> list[str]:
        items: list[str] = []
        for value in values:
            value = re.sub(_PROJECTS_FOLDER, lambda _: self._top, re.sub(_OWN_FOLDER, lambda _: self._folder, value))
            if len(items) < _MOST_VALUES:
                items += re.sub(_VARIABLE, lambda name: ";".join(self._variables.get(name[1], [name[0]])), value).split(
                    ";"
                )
        return [item[:4096] for item in items[:_MOST_VALUES] if item]

    def _located(self, value: str) -> str:
        return spelled(os.path.join(self._folder, value))

    def _of_files(self, command: Command, argument: Argument) -> Install:
        values = self._expanded([argument.value])
        headers = {path: os.path.dirname(path) for path in map(self._located, values) if path in self._known}
        return Install(self._unit.path, command, argument, headers, False, _are_understood(values))

    def _of_folder(self, command: Command, argument: Argument) -> Install:
        """With a closing slash, the folder's entries land among other packages' headers, so each keeps its own."""
        values, headers = self._expanded([argument.value]), {}
        for value in values:
            folder = self._located(value)
            prefix = "" if folder == "." else folder + "/"
            for path in (each for each in self._sources if each.startswith(prefix)):
                first, slash, _ = path.removeprefix(prefix).partition("/")
                if not path.endswith((".c", ".cc", ".cpp", ".cxx", ".cu")):
                    headers[path] = prefix + first if slash and value.endswith(("/", "/.")) else folder
        return Install(self._unit.path, command, argument, headers, True, _are_understood(values))


def _after(command: Command, keyword: str) -> list[Argument]:
    """The arguments between a keyword and the next."""
    if keyword not in command.values:
        return []
    arguments = command.arguments[command.values.index(keyword) + 1 :]
    end = next((number for number, each in enumerate(arguments) if re.fullmatch(_KEYWORD, each.value)), len(arguments))
    return list(arguments[:end])


def _are_understood(values: list[str]) -> bool:
    return not any("$" in value and "BINARY_DIR" not in value for value in values)


def _is_globbed(path: str, pattern: str, is_deep: bool) -> bool:
    return fnmatchcase(path, pattern) and (is_deep or path.count("/") == pattern.count("/"))
