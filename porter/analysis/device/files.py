"""What the analyses of device code need to know of the project's files."""

from collections.abc import Iterable
from typing import Protocol

from porter.frontends.c.syntax.constants import Constants
from porter.frontends.c.syntax.nodes import Declared
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit


class Files(Protocol):
    def holding(self, word: str) -> list[str]:
        """The paths of the files that have a word."""

    def units(self, paths: Iterable[str]) -> Iterable[CUnit]:
        """Those that can be read."""

    def compiled_with(self, path: str) -> set[str]:
        """Every file that shares a translation unit with this one."""

    def included_by(self, path: str) -> set[str]:
        """A file and all that it includes, directly or not."""

    def types(self, unit: CUnit) -> Types: ...

    def constants(self, unit: CUnit) -> Constants: ...

    def may_be_pasted(self, name: str, path: str) -> bool:
        """Whether a macro that is compiled with a file can put this name together from pieces."""

    def is_set_by_build(self, macro: str) -> bool: ...

    def is_used_only_here(self, declared: Declared) -> bool:
        """False if code that is out of sight may use it, as the users of a library do."""
