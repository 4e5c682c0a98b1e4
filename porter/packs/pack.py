"""One rule pack: a folder with a manifest, tables, and one Python file for each structural rule."""

import importlib
import os
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from porter.errors import PorterError
from porter.ir.findings import Fact, Finding, Rule
from porter.ir.source import Language, Source
from porter.packs.patterns import NamePatterns
from porter.settings import read_toml
from porter.tables import table_rows

MANIFEST = "pack.toml"


class Requirement(Enum):
    """What a pack's edits ask of the build."""

    OFFLOAD = "openmp-offload"


class Check(NamedTuple):
    """A rule file's `check` function, and which files it wants to see."""

    run: Callable[[Any, Any], Iterable[Finding | Fact]]
    languages: frozenset[Language]
    triggers: NamePatterns

    def wants(self, source: Source) -> bool:
        return source.language in self.languages and self.triggers.admit(source)


class Pack:
    def __init__(self, folder: str, package: str | None, manifest: dict[str, Any] | None = None) -> None:
        """`package` is the name under which its Python files are imported; None if they may not run."""
        self.folder = folder
        self.package = package
        self.manifest = manifest or read_toml(os.path.join(folder, MANIFEST))
        self.name = str(self.manifest.get("name", os.path.basename(folder)))
        self.library: dict[str, Any] = self.manifest.get("library", {})
        self.triggers = NamePatterns(self.manifest.get("triggers", []))
        try:
            self.languages = frozenset(map(Language, self.manifest.get("languages", ["c"])))
            self.requires = frozenset(map(Requirement, self.manifest.get("requires", [])))
        except ValueError as error:
            raise PorterError(f"{os.path.join(folder, MANIFEST)}: {error}") from error

    def table(self, name: str) -> list[list[str]]:
        return table_rows(self.folder, name)

    @cached_property
    def rule_files(self) -> list[str]:
        """Files that start with an underscore, and subfolders, hold helpers."""
        return sorted(name[:-3] for name in os.listdir(self.folder) if name.endswith(".py") and name[0] != "_")

    @cached_property
    def modules(self) -> list[ModuleType]:
        return [self._import(name) for name in self.rule_files] if self.package else []

    def _import(self, name: str) -> ModuleType:
        try:
            return importlib.import_module(f"{self.package}.{name}")
        except Exception as error:
            raise PorterError(f"{os.path.join(self.folder, name)}.py: cannot be loaded: {error!r}") from error

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Those of its rule files, and of the libraries that a rule file names in `RULES_FROM`."""
        libraries = [library for module in self.modules for library in getattr(module, "RULES_FROM", ())]
        values = (value for module in (*self.modules, *libraries) for value in vars(module).values())
        return {value.code: value for value in values if isinstance(value, Rule)}

    @cached_property
    def checks(self) -> list[Check]:
        return [
            Check(
                module.check,
                frozenset(getattr(module, "LANGUAGES", self.languages)),
                NamePatterns(getattr(module, "TRIGGERS", ())),
            )
            for module in self.modules
            if hasattr(module, "check")
        ]

    def checks_for(self, source: Source) -> list[Check]:
        """Imports the pack's rules only once a file calls for them."""
        if source.language not in self.languages or not self.triggers.admit(source):
            return []
        return [check for check in self.checks if check.wants(source)]


class UnportedLibrary(Pack):
    """A row of rules/libraries/unported.tsv: a library that is only recognised, with advice on the way to AMD."""

    def __init__(
        self, folder: str, pack: str, name: str, hip: str, roc: str, names: str, headers: str, route: str
    ) -> None:
        about = {"name": name, "hip": hip, "roc": roc, "names": names, "route": route}
        library = {key: value for key, value in about.items() if value}
        title = f"Where {name} is used, and the way to AMD"
        super().__init__(folder, None, {"name": pack, "title": title, "languages": [], "library": library})
        self._header_rows = [[header, "", "", route] for header in headers.split()]
        self.rule_files = []

    def table(self, name: str) -> list[list[str]]:
        return self._header_rows if name == "headers.tsv" else []
