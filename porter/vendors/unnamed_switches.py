"""Learns how a two-vendor code chooses its vendor, where the names of its macros do not tell."""

import re
from collections.abc import Iterator
from itertools import permutations
from zlib import crc32

from porter.frontends.c.conditions import UNDEFINED, condition_of
from porter.frontends.c.preprocessor import Branch
from porter.frontends.c.unit import CUnit
from porter.ir.source import words_in
from porter.vendors import branches as vendor_branches
from porter.vendors.macros import NVIDIA_MACROS

_CUDA_PREFIX = r"^cuda|^cu(?=blas|fft|rand|sparse|solver|[A-Z])"
_SIMPLE_TEST = r"(!?)(?:defined)?([A-Za-z_]\w*)(?:==(\w+))?"
_ANY_OTHER = 1 << 40


def values_on_amd(unit: CUnit) -> dict[str, int]:
    """What macros must be for a build to take a branch with HIP's names, beside one with the same names of CUDA."""
    if not (unit.has_word_starting("hip") and unit.has_word_starting("cu")):
        return {}
    values: dict[str, int] = {}
    for conditional in unit.conditionals:
        if len(conditional.branches) < 2 or vendor_branches.serves_both(conditional, unit.code):
            continue
        words = {branch: words_in(unit.code[slice(*branch.body)]) for branch in conditional.branches}
        for cuda, hip in permutations(_gpu_branches(words), 2):
            if _are_twins(words[cuda], words[hip]):
                values |= dict(_implied(unit, cuda, holds=False, binds=cuda.body < hip.body))
                values |= dict(_implied(unit, hip, holds=True, binds=True))
    return values


def _gpu_branches(words: dict[Branch, set[str]]) -> list[Branch]:
    return [branch for branch, each in words.items() if any(word.startswith(("cu", "hip")) for word in each)][:8]


def _are_twins(cuda: set[str], hip: set[str]) -> bool:
    twins = {re.sub(_CUDA_PREFIX, "hip", word) for word in cuda if word.startswith("cu")} - cuda
    return not twins.isdisjoint(hip) and not any(re.match("hip[A-Z_]", word) for word in cuda)


def _implied(unit: CUnit, branch: Branch, holds: bool, binds: bool) -> Iterator[tuple[str, int]]:
    """A test that comes after AMD's branch does not bind AMD's build, but it still names another vendor."""
    test = re.fullmatch(_SIMPLE_TEST, re.sub(r"[\s()]", "", condition_of(branch, unit.code)))
    if not test or test[2] in NVIDIA_MACROS:
        return
    negation, name, compared = test.groups()
    holds ^= bool(negation)
    value = 1 if holds else UNDEFINED
    if compared:
        number = int(compared) if compared.isdigit() else crc32(compared.encode())
        if not compared.isdigit():
            yield compared, number
        value = number if holds else _ANY_OTHER
    if binds:
        yield name, value


def nvidia_arguments(unit: CUnit) -> dict[str, frozenset[int]]:
    """For macros such as `HIP_OR_CUDA(a, b)`: the arguments that NVIDIA's definition uses and AMD's drops."""
    used: dict[tuple[str, bool], set[int]] = {}
    for macro in unit.macros if unit.derived(vendor_branches.two_vendor_conditionals) else ():
        on_amd = vendor_branches.is_amd_only(unit, macro.body.start)
        if macro.parameters and (on_amd or unit.is_unseen(macro.body.start)):
            words = words_in(unit.code[slice(*macro.body)])
            positions = (place for place, name in enumerate(macro.parameters) if name in words or name == "...")
            used.setdefault((macro.name, on_amd), set()).update(positions)
    dropped = {name: used.get((name, False), set()) - kept for (name, on_amd), kept in used.items() if on_amd}
    return {name: frozenset(positions) for name, positions in dropped.items() if positions}
