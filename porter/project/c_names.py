"""Gives the C reader the headers that a file sees, so that it can follow a name into them."""

from collections.abc import Iterator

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
        self._paths: dict[tuple[str, bool], list[str]] = {}

    def files_with(self, word: str) -> Iterator[list[CUnit]]:
        own = [self._unit] if word.removeprefix("#") in self._unit.words else []
        yield own + self._holding(word, is_included=True)
        if self._unit.is_header:  # which may rely on what its includers bring in
            yield self._holding(word, is_included=False)

    def _holding(self, word: str, is_included: bool) -> list[CUnit]:
        if (word, is_included) not in self._paths:
            index = self._project.index
            included = index.sees(self._unit.path)
            holders = index.having(word, included if is_included else index.visible_from(self._unit))
            others = (path for path in holders if path != self._unit.path and (path in included) == is_included)
            self._paths[word, is_included] = list(others)
        return [unit for unit in map(self._project.unit, self._paths[word, is_included]) if isinstance(unit, CUnit)]
