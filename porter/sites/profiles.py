"""Loads a site's profile: a built-in one by its name, or the user's own by its path."""

import os
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from porter.errors import PorterError
from porter.settings import Settings, read_toml

_BUILT_IN = os.path.dirname(__file__)
_BASE = "generic"
_FORMAT = 1
_LEVELS = ("full", "limited", "none")
_SHAPES = {"architecture": r"gfx[0-9a-f]+", "rocm": r"\d+\.\d+(\.\d+)?"}


class ModelSupport(NamedTuple):
    """How well a site runs one programming model."""

    support: str = "none"
    note: str = ""
    compiler: str = ""  # the only compiler that has it, if there is just one
    compile: str = ""
    pitfalls: Mapping[str, str] = MappingProxyType({})  # by the name under which the survey looks for evidence


class Profile(NamedTuple):
    name: str
    gpu: str
    architecture: str
    rocm: str
    shared_memory: int  # bytes a block
    checked: str
    sources: list[str]
    modules: list[str]
    partitions: list[str]
    job: list[str]
    mpi_link: str
    mpi_environment: str
    mpi_advice: str
    hip_with_openmp: bool  # whether HIP kernels and OpenMP target regions may share a translation unit
    models: dict[str, ModelSupport]

    def model(self, name: str, language: str) -> ModelSupport:
        return self.models.get(f"{name}.{language}") or self.models.get(name) or ModelSupport()

    def filled(self, line: str) -> str:
        """A line of the profile with its placeholders replaced."""
        values = {"architecture": self.architecture, "ARCHITECTURE": self.architecture.upper(), "rocm": self.rocm}
        return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), line)


def built_in_targets() -> list[str]:
    return sorted(name[:-5] for name in os.listdir(_BUILT_IN) if name.endswith(".toml") and name[0] != "_")


def load_profile(settings: Settings) -> Profile:
    target = settings.target
    if target.lower().endswith(".toml"):
        path = target if os.path.exists(target) else os.path.join(settings.folder, target)
    elif target.lower() in built_in_targets():
        path = _built_in_path(target)
    else:
        known = ", ".join(built_in_targets())
        raise PorterError(f"unknown target '{target}'; the targets are {known}, or the path of a .toml profile")
    return Profile(**_values(path))


def _built_in_path(name: str) -> str:
    return os.path.join(_BUILT_IN, f"{name.lower()}.toml")


def _values(path: str) -> dict[str, Any]:
    """A profile's keys laid over those of the profile that it extends."""
    table = read_toml(path)
    if table.pop("format", _FORMAT) != _FORMAT:
        raise PorterError(f"{path}: this porter reads profiles of format {_FORMAT} only")
    table["models"] = _models(table.get("models", {}), path)
    if path == _built_in_path(_BASE):
        return table
    parent = _built_in_path(str(table.pop("extends", _BASE)))
    if not os.path.isfile(parent):
        raise PorterError(f"{path}: 'extends' must be one of {', '.join(built_in_targets())}")
    inherited = _values(parent)
    _check_against(inherited, table, path)
    return {**inherited, **table, "models": {**inherited["models"], **table["models"]}}


def _models(tables: Any, path: str) -> dict[str, ModelSupport]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise PorterError(f"{path}: each model needs a table of its own, such as [models.sycl]")
    for name, table in tables.items():
        _check_against(ModelSupport(pitfalls={})._asdict(), table, f"{path}: model {name}")
        if table.get("support") not in _LEVELS:
            raise PorterError(f"{path}: model {name}: 'support' must be {', '.join(_LEVELS)}")
    return {name: ModelSupport(**table) for name, table in tables.items()}


def _check_against(example: dict[str, Any], table: dict[str, Any], origin: str) -> None:
    for key, value in table.items():
        if key not in example:
            raise PorterError(f"{origin}: unknown key '{key}'; the keys are {', '.join(example)}")
        is_misshapen = key in _SHAPES and not re.fullmatch(_SHAPES[key], str(value))
        if type(value) is not type(example[key]) or is_misshapen or _holds_other_than_text(key, value):
            raise PorterError(f"{origin}: '{key}' must be written like {example[key]!r}")


def _holds_other_than_text(key: str, value: Any) -> bool:
    items = value.values() if key == "pitfalls" else value if isinstance(value, list) else ()
    return not all(isinstance(item, str) for item in items)
