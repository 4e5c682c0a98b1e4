"""The project's own macros that decide which branches AMD takes."""

import re
from collections.abc import Iterator, Mapping, Set
from types import MappingProxyType
from typing import NamedTuple

from porter.frontends.c.conditions import condition_of
from porter.frontends.c.preprocessor import Conditional, Macro
from porter.frontends.c.unit import Configuration, CUnit
from porter.vendors.macros import NVIDIA_MACROS, names_in

_VERSION = r"(?:__CUDA_ARCH__|CUDA(?:RT)?_VERSION|__CUDACC_VER_M[A-Z]+__)"
_COMPARED = rf"{_VERSION}[\s)]*[<>=!]=?[\s(]*([A-Za-z_]\w*)|([A-Za-z_]\w*)[\s)]*[<>=!]=?[\s(]*{_VERSION}"


class Switches(NamedTuple):
    """What the whole project knows of them."""

    constants: Mapping[str, int] = MappingProxyType({})  # as in `#if __CUDA_ARCH__ >= VOLTA`
    of_vendors: frozenset[str] = frozenset()  # such as USE_HIP, and a USE_CUDA that is tested beside it
    only_for_nvidia: frozenset[str] = frozenset()  # flags that only NVIDIA's side of two-vendor code defines
    only_for_other_gpus: frozenset[str] = frozenset()  # flags that only other generations' branches define
    values_on_amd: Mapping[str, int] = MappingProxyType({})  # of vendors' switches that their names do not give away
    nvidia_arguments: Mapping[str, frozenset[int]] = MappingProxyType({})  # of macros that pick one for each vendor


class ProjectKnowledge(Configuration):
    """What the rest of the project says about how AMD builds read a file."""

    def __init__(self, switches: Switches | None = None, nvidia_side: Set[str] = frozenset()) -> None:
        self.switches = switches or Switches()
        self.nvidia_side = nvidia_side  # the files of a two-vendor code that AMD builds never see

    def lacking(self, unit: CUnit) -> set[str]:
        """The names and headers in a file that AMD lacks."""
        return set()


def known_about(unit: CUnit) -> ProjectKnowledge:
    return unit.configuration if isinstance(unit.configuration, ProjectKnowledge) else ProjectKnowledge()


def is_nvidia_side(unit: CUnit) -> bool:
    return unit.path in known_about(unit).nvidia_side


def flags_in(unit: CUnit) -> Iterator[Macro]:
    return (each for each in unit.macros if each.parameters is None and unit.code[slice(*each.body)].strip() in "1")


def compared_names(unit: CUnit) -> set[str]:
    """The names that the file's tests compare an architecture or a version with."""
    if unit.words.isdisjoint(NVIDIA_MACROS):
        return set()
    tests = " ; ".join(condition_of(branch, unit.code) for each in unit.conditionals for branch in each.branches)
    return {left or right for left, right in re.findall(_COMPARED, tests)} - NVIDIA_MACROS


def conditionals_testing(unit: CUnit, names: Set[str]) -> list[Conditional]:
    by_name = unit.derived(_conditionals_by_name) if not unit.words.isdisjoint(names) else {}
    return list(dict.fromkeys(conditional for name in by_name.keys() & names for conditional in by_name[name]))


def _conditionals_by_name(unit: CUnit) -> dict[str, list[Conditional]]:
    found: dict[str, list[Conditional]] = {}
    for conditional in unit.conditionals:
        for branch in conditional.branches:
            for name in names_in(condition_of(branch, unit.code)):
                found.setdefault(name, []).append(conditional)
    return found
