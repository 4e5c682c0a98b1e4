"""Finds the branches that AMD builds never see: NVIDIA's side of two-vendor code, and other generations' paths."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

from porter.frontends.c.conditions import UNDEFINED, Lookup, condition_of, outcomes
from porter.frontends.c.preprocessor import Conditional
from porter.frontends.c.unit import CUnit
from porter.ir.source import Span
from porter.vendors.macros import HEADER_VERSIONS, HIP_MACROS, NVIDIA_MACROS, names_in
from porter.vendors.switches import conditionals_testing, known_about

# Projects name their own switches: USE_HIP, GGML_USE_HIPBLAS, AMD_GPU, KOKKOS_ENABLE_CUDA. The vendor comes last, or
# is followed by a word that only turns it on. HIP_DEBUG, CUDA_AWARE_MPI and a CPU called AMD64 choose no vendor.
_ON = r"(?:_(?:ENABLED?|ON|BACKEND|BUILD|BUILT|SUPPORT|PLATFORM|FOUND|AVAILABLE|COMPILER?|TARGET|MODE|GPU|AMD|HCC))*_*"
_LIBRARY = "BLAS|FFT|RAND|SPARSE|SOLVER"
_AMD = rf"HIP(?:CC)?|(?:HIP|ROC)(?:{_LIBRARY})|ROCM|HCC|AMDGCN|AMD_?GPU|(?:GPU|PLATFORM|VENDOR)_AMD"
_AMD_SWITCH = rf"(?i)(?:\w*_)?(?:{_AMD}){_ON}"
_CUDA_SWITCH = rf"(?i)(?:\w*_)?(?:CUDA|NVIDIA|NVCC|CU(?:{_LIBRARY})){_ON}"
_NEGATED_SWITCH = r"(?i)(?:^|_)(?:NO|NOT|WITHOUT|DISABLED?)_"
# These frameworks have a HIP back end under another macro.
_FRAMEWORKS_CUDA_SWITCHES = frozenset(
    "KOKKOS_ENABLE_CUDA RAJA_ENABLE_CUDA UMPIRE_ENABLE_CUDA AMREX_USE_CUDA PETSC_HAVE_CUDA MFEM_USE_CUDA".split()
)
_NVIDIA_PLATFORM = ("__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_NVCC__")


def _is_amd_switch(name: str) -> bool:
    return name in _NVIDIA_PLATFORM or name == "__HIP_DEVICE_COMPILE__" or bool(re.fullmatch(_AMD_SWITCH, name))


@cache
def on_amd(name: str) -> int | None:
    if name in _NVIDIA_PLATFORM or (name in NVIDIA_MACROS and name not in HEADER_VERSIONS):
        return UNDEFINED
    if re.fullmatch(_AMD_SWITCH, name):
        return UNDEFINED if re.search(_NEGATED_SWITCH, name) else 1
    return UNDEFINED if is_cuda_switch(name) else None


def is_cuda_switch(name: str) -> bool:
    return bool(re.fullmatch(_CUDA_SWITCH, name)) and not re.search(_NEGATED_SWITCH, name)


def _on_nvidia(name: str) -> int | None:
    """In a build that uses CUDA itself."""
    return UNDEFINED if _is_amd_switch(name) and not re.search(_NEGATED_SWITCH, name) else None


def names_tested(conditional: Conditional, code: str) -> list[set[str]]:
    return [set(names_in(condition_of(branch, code))) for branch in conditional.branches]


def is_joint(conditional: Conditional, code: str) -> bool:
    """Whether its tests name HIP's macros only beside CUDA's, as porter's do: both vendors may take any branch."""
    tests = [names for names in names_tested(conditional, code) if any(map(_names_amd, names))]
    return bool(tests) and all(
        names & NVIDIA_MACROS and not any(map(_names_amd, names - HIP_MACROS)) for names in tests
    )


def _names_amd(name: str) -> bool:
    return name in HIP_MACROS or _is_amd_switch(name)


def serves_both(conditional: Conditional, code: str) -> bool:
    """Whether a conditional tells the vendors apart."""
    names = set().union(*names_tested(conditional, code))
    return any(map(_is_amd_switch, names)) and not is_joint(conditional, code)


def two_vendor_conditionals(unit: CUnit) -> list[Conditional]:
    tests = " ".join(unit.code[slice(*each.argument)] for each in unit.directives if "if" in each.keyword).upper()
    if not any(part in tests for part in ("HIP", "ROC", "HCC", "AMD")):
        return []
    return [conditional for conditional in unit.conditionals if serves_both(conditional, unit.code)]


def own_switches(unit: CUnit) -> set[str]:
    """The project's own macros that choose between the vendors here: USE_HIP, and USE_CUDA if tested beside it."""
    switches = unit.words & _FRAMEWORKS_CUDA_SWITCHES
    for conditional in unit.derived(two_vendor_conditionals):
        names = {name for names in names_tested(conditional, unit.code) for name in names if name[0] != "_"}
        if for_amd := set(filter(_is_amd_switch, names)):
            switches |= for_amd | set(filter(is_cuda_switch, names))
    return switches


def untaken_bodies(conditionals: Iterable[Conditional], code: str, lookup: Lookup) -> list[Span]:
    return outermost(
        branch.body
        for conditional in conditionals
        for branch, taken in zip(conditional.branches, outcomes(conditional, code, lookup), strict=True)
        if taken is False
    )


def not_taken_on_amd(conditionals: Iterable[Conditional], code: str) -> list[Span]:
    """The branches that AMD builds skip, if each macro that is named after CUDA stands for NVIDIA."""
    return untaken_bodies(conditionals, code, on_amd)


def vendor_choices(unit: CUnit) -> list[Conditional]:
    """The conditionals that tell the vendors apart, or test a macro that does so elsewhere."""
    return [*unit.derived(two_vendor_conditionals), *conditionals_testing(unit, known_about(unit).switches.of_vendors)]


def nvidia_sides(unit: CUnit) -> list[Span]:
    """What two-vendor code keeps for NVIDIA, directly or through a flag."""
    flags = known_about(unit).switches.only_for_nvidia
    flagged = untaken_bodies(conditionals_testing(unit, flags), unit.code, dict.fromkeys(flags, UNDEFINED).get)
    learned = known_about(unit).switches.values_on_amd
    chosen = untaken_bodies(vendor_choices(unit), unit.code, lambda name: learned.get(name, on_amd(name)))
    return outermost([*chosen, *flagged])


def is_two_vendor(unit: CUnit, offset: int) -> bool:
    """Whether an offset lies in a conditional that tells the vendors apart."""
    return is_within(offset, unit.derived(_two_vendor_spans))


def _two_vendor_spans(unit: CUnit) -> list[Span]:
    return outermost(conditional.span for conditional in unit.derived(two_vendor_conditionals))


def is_amd_only(unit: CUnit, offset: int) -> bool:
    return is_within(offset, unit.derived(_amd_sides))


def _amd_sides(unit: CUnit) -> list[Span]:
    return untaken_bodies(unit.derived(two_vendor_conditionals), unit.code, _on_nvidia)


def is_within(offset: int, ordered: list[Span]) -> bool:
    index = bisect_left(ordered, (offset + 1,))
    return index > 0 and ordered[index - 1].holds(offset)


def outermost(bodies: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for body in sorted(bodies):
        if not kept or body.start >= kept[-1].end:
            kept.append(body)
    return kept
