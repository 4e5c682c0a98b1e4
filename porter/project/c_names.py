"""Gives the C reader the headers that a file sees, so that it can follow a name into them."""

from collections.abc import Iterator
from functools import cached_property

from porter.errors import UnreadableError
from porter.frontends.c.syntax.names import Names
from porter.frontends.c.unit import CUnit
from porter.project.view import ProjectView


def names_in(unit: CUnit, project: ProjectView) -> Names:
    return unit.derived(_names_in, project)


def _names_in(unit: CUnit, project: ProjectView) -> Names:
    return Names(_Sight(unit, project).files_with)


class _Sight:
    """The files whose declarations one file can use."""

    def __init__(self, unit: CUnit, project: ProjectView) -> None:
        self._unit = unit
        self._project = project
        self._paths: dict[tuple[str, int], list[str]] = {}

    def files_with(self, word: str) -> Iterator[list[CUnit]]:
        own = [self._unit] if word in self._unit.words else []
        yield own + self._holding(word, self._included)
        if self._unit.is_header:  # which may rely on what its includers bring in
            yield self._holding(word, self._compiled_with)

    @cached_property
    def _included(self) -> dict[str, str]:
        return self._word_lists(self._project.index.sees(self._unit.path))

    @cached_property
    def _compiled_with(self) -> dict[str, str]:
        return self._word_lists(self._project.index.visible_from(self._unit) - self._included.keys())

    def _word_lists(self, paths: set[str]) -> dict[str, str]:
        others = (path for path in sorted(paths) if path != self._unit.path and not self._project.support.owns(path))
        return dict(self._project.digests(others, _word_list))

    def _holding(self, word: str, word_lists: dict[str, str]) -> list[CUnit]:
        key, spaced = (word, id(word_lists)), f" {word} "
        if key not in self._paths:
            self._paths[key] = [path for path, word_list in word_lists.items() if spaced in word_list]
        return [unit for unit in map(self._project.unit, self._paths[key]) if isinstance(unit, CUnit)]


def _word_list(unit: CUnit) -> tuple[str, str]:
    try:
        _ = unit.conditionals
    except UnreadableError:  # the engine reports it
        return unit.path, ""
    return unit.path, unit.word_list
