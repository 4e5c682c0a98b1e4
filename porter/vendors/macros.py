"""What the vendors' own macros come to in each compilation of an AMD build."""

import re
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from porter.frontends.c.conditions import UNDEFINED, Lookup


def names_in(condition: str) -> list[str]:
    return re.findall(r"\b[A-Za-z_]\w*", condition, re.ASCII)


class Pass(Enum):
    PLAIN = "a host compiler, which meets the headers that it shares with kernels"
    HOST = "HIP's compiler, for the host"
    DEVICE = "HIP's compiler, for the GPU"


class Generation(NamedTuple):
    """The NVIDIA GPU and CUDA toolkit whose branches AMD takes. The defaults are the closest in what they offer."""

    architecture: int = 800
    toolkit: int = 11080


def _major(toolkit: int) -> int:
    return toolkit // 1000


def _minor(toolkit: int) -> int:
    return toolkit % 1000 // 10


ARCHITECTURE = "__CUDA_ARCH__"
COMPILER_FLAGS = frozenset({"__CUDACC__", "__NVCC__", "__CUDACC_EXTENDED_LAMBDA__", "__CUDACC_RELAXED_CONSTEXPR__"})
COMPILER_VERSIONS: dict[str, Callable[[int], int]] = {
    "__CUDACC_VER_MAJOR__": _major,
    "__CUDACC_VER_MINOR__": _minor,
    "__CUDACC_VER_BUILD__": lambda toolkit: 0,
    "__CUDACC_VER__": lambda toolkit: toolkit * 10,
}
HEADER_VERSIONS: dict[str, Callable[[int], int]] = {
    "CUDART_VERSION": int,
    "CUDA_VERSION": int,
    "CUBLAS_VERSION": lambda toolkit: toolkit * 10,
    "CUBLAS_VER_MAJOR": _major,
    "CUBLAS_VER_MINOR": _minor,
    "CUSPARSE_VERSION": lambda toolkit: _major(toolkit) * 1000 + _minor(toolkit) * 100,
    "CUSPARSE_VER_MAJOR": _major,
    "CUSPARSE_VER_MINOR": _minor,
    # These have numbers of their own: CUDA 11.8's, and that of the CUB that hipCUB 6.2 follows.
    "CUB_VERSION": lambda toolkit: 200200,
    "CUSOLVER_VERSION": lambda toolkit: 11401,
    "CUSOLVER_VER_MAJOR": lambda toolkit: 11,
    "CUFFT_VERSION": lambda toolkit: 10900,
    "CUFFT_VER_MAJOR": lambda toolkit: 10,
    "CURAND_VERSION": lambda toolkit: 10300,
    "CURAND_VER_MAJOR": lambda toolkit: 10,
}
# Set by an option, on either compiler.
MODES = {"__CUDACC_RTC__": "__HIPCC_RTC__", "__CUDACC_RDC__": "__CLANG_RDC__"}
NVIDIA_MACROS = frozenset({ARCHITECTURE, *COMPILER_FLAGS, *COMPILER_VERSIONS, *HEADER_VERSIONS, *MODES})

_PASSES_THAT_DEFINE = {
    "__HIP_PLATFORM_AMD__": set(Pass),
    "__HIP__": {Pass.HOST, Pass.DEVICE},
    "__HIPCC__": {Pass.HOST, Pass.DEVICE},
    "__HIP_DEVICE_COMPILE__": {Pass.DEVICE},
    "__HIP_PLATFORM_NVIDIA__": set(),
    "__HIP_PLATFORM_NVCC__": set(),
}
HIP_MACROS = frozenset({*_PASSES_THAT_DEFINE, *MODES.values(), "HIP_VERSION"})


def as_written(compilation: Pass) -> Lookup:
    """The macros as they really are on AMD."""

    def lookup(name: str) -> int | None:
        if name in _PASSES_THAT_DEFINE:
            return 1 if compilation in _PASSES_THAT_DEFINE[name] else UNDEFINED
        return UNDEFINED if name in NVIDIA_MACROS else None

    return lookup


def as_meant(compilation: Pass, generation: Generation, in_both_passes: bool) -> Lookup:
    """The macros as they would be in the like compilation on NVIDIA."""

    def lookup(name: str) -> int | None:
        if name in HEADER_VERSIONS:
            return HEADER_VERSIONS[name](generation.toolkit)
        if name not in NVIDIA_MACROS or name in MODES:
            return None
        if compilation is Pass.PLAIN:
            return UNDEFINED
        if name == ARCHITECTURE:
            return generation.architecture if in_both_passes or compilation is Pass.DEVICE else UNDEFINED
        return COMPILER_VERSIONS[name](generation.toolkit) if name in COMPILER_VERSIONS else 1

    return lookup


def compares_values(condition: str) -> bool:
    """Whether a test asks which architecture or version, and not just whether there is one."""
    rest = re.sub(rf"defined[\s(]*\w+|{ARCHITECTURE}\s*(?:>|!=|==)\s*0\b", "", condition)
    names = NVIDIA_MACROS.intersection(names_in(rest)) - COMPILER_FLAGS - MODES.keys()
    return bool(names) and bool(re.search(r"[<>=(]", rest))
