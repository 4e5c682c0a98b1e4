"""Who calls a procedure, and with which arguments, across the files of a program."""

import re
from collections.abc import Iterator
from contextlib import suppress

from porter.errors import UnreadableError
from porter.offload.inventory.program import Programs
from porter.offload.reading.base import CallSite, Heading, Reader
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project

_KEYWORD = re.compile(r"(\w+)\s*=(?!=)\s*(.*)", re.DOTALL)


def calls_of(procedure: Heading, reader: Reader) -> list[CallSite]:
    """The calls that may reach a procedure of the reader's file, also through a generic name or a binding."""
    return reader.project.shared(_find_calls, reader.unit.path, procedure, reader.names_of(procedure))


def _find_calls(project: Project, path: str, procedure: Heading, names: frozenset[str]) -> list[CallSite]:
    found: list[CallSite] = []
    for other in _files_that_may_call(project, path, procedure, names):
        with suppress(UnreadableError):
            reader = reader_of(project.unit(other), project)
            if other == path or not reader.defines(procedure.name):
                found += reader.calls(names)
    return found


def _files_that_may_call(project: Project, path: str, procedure: Heading, names: frozenset[str]) -> Iterator[str]:
    if procedure.is_private:
        return iter([path])
    saying = project.shared(Programs).files_saying(names, beside=path)
    return (each for each in saying if project.files.get(each) is project.files.get(path))


def argument_for(parameter: str, procedure: Heading, call: CallSite) -> str:
    """The text that a call passes; empty if it passes nothing."""
    positional = []
    for argument in call.arguments:
        if not (keyword := _KEYWORD.fullmatch(argument)):
            positional.append(argument)
        elif keyword[1] == parameter:
            return keyword[2]
    position = procedure.parameters.index(parameter)
    return positional[position] if position < len(positional) else ""
