"""Finds the best compiler that this machine has for each kind of unit."""

import os
import re
import shutil
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from porter.errors import PorterError
from porter.toolchain.flags import AMD_OFFLOAD, LENIENCY, TOLERANCE

_VERSIONED = ("clang", "clang++", "flang", "flang-new")
_OLDEST_LLVM, _NEWEST_LLVM = 16, 30


class Kind(str, Enum):
    HIP = "HIP"
    HOST = "host code"  # C or C++ that calls HIP's runtime
    OPENMP = "OpenMP in C and C++"
    FORTRAN = "Fortran"


_CRAY = {Kind.HIP: "CC", Kind.HOST: "cc", Kind.OPENMP: "cc", Kind.FORTRAN: "ftn"}
_CANDIDATES = {
    Kind.HIP: ("hipcc", "amdclang++", "CC", "clang++"),
    Kind.HOST: ("cc", "amdclang", "amdclang++", "hipcc", "clang", "clang++", "gcc"),
    Kind.OPENMP: ("cc", "amdclang", "amdclang++", "clang", "clang++", "gcc"),
    Kind.FORTRAN: ("ftn", "amdflang", "flang", "flang-new", "gfortran"),
}


class Compiler(NamedTuple):
    program: str
    family: str  # its name among the candidates, without a version
    flags: tuple[str, ...]
    limit: str = ""  # what it cannot show


class Machine:
    def __init__(self, architecture: str, chosen: list[str]) -> None:
        self._architecture = architecture
        self._chosen = [_located(name) for name in chosen]

    @cached_property
    def rocm(self) -> str:
        """The folder that holds HIP's headers, if there is one."""
        hipcc = shutil.which("hipcc")
        beside_hipcc = os.path.dirname(os.path.dirname(os.path.realpath(hipcc))) if hipcc else ""
        roots = (os.environ.get("ROCM_PATH"), os.environ.get("HIP_PATH"), beside_hipcc, "/opt/rocm", "/usr")
        return next((root for root in roots if root and os.path.isfile(f"{root}/include/hip/hip_runtime.h")), "")

    def compiler_for(self, kind: Kind) -> Compiler | None:
        for family, program in self._programs(kind):
            if kind not in (Kind.HIP, Kind.HOST):
                return self._for_offload(family, program, kind)
            if self.rocm or family == "hipcc":
                return Compiler(program, family, self._hip_flags(family) if kind is Kind.HIP else LENIENCY)
        return None

    def _programs(self, kind: Kind) -> Iterator[tuple[str, str]]:
        families = _CANDIDATES[kind]
        yield from ((_family(program), program) for program in self._chosen if _family(program) in families)
        path = os.pathsep.join(filter(None, (os.environ.get("PATH"), self.rocm and f"{self.rocm}/bin")))
        for family in families:
            if family == _CRAY[kind] and "CRAYPE_VERSION" not in os.environ:
                continue
            versions = range(_NEWEST_LLVM, _OLDEST_LLVM - 1, -1) if family in _VERSIONED else ()
            for name in (family, *(f"{family}-{version}" for version in versions)):
                if program := shutil.which(name, path=path):
                    yield family, program

    @property
    def host_flags(self) -> tuple[str, ...]:
        return ("-D__HIP_PLATFORM_AMD__", *((f"-idirafter{self.rocm}/include",) if self.rocm else ()))

    def _hip_flags(self, family: str) -> tuple[str, ...]:
        # Device code is linked even for one unit, and may call what another unit defines.
        flags = [f"--offload-arch={self._architecture}", *LENIENCY, *TOLERANCE, "-Xoffload-linker", "--noinhibit-exec"]
        if family in ("CC", "clang++"):
            flags.append(f"--rocm-path={self.rocm}")
        if family == "clang++":  # not ROCm's own, so it may know neither the release nor its device libraries
            major, minor = self._hip_version()
            flags += [
                "-nogpulib",
                f"--hip-version={major}.{minor}.0",
                *(["-D__AMDGCN_WAVEFRONT_SIZE=64"] if major < 7 else []),
            ]
        return tuple(flags)

    def _hip_version(self) -> tuple[int, int]:
        try:
            with open(f"{self.rocm}/include/hip/hip_version.h", errors="replace") as file:
                major, minor = map(int, re.findall(r"define HIP_VERSION_M(?:AJOR|INOR) +(\d+)", file.read()))
        except (OSError, ValueError):
            return 6, 2
        return major, minor

    def _for_offload(self, family: str, program: str, kind: Kind) -> Compiler:
        if family in ("gcc", "gfortran"):
            long_lines = ("-ffree-line-length-none",) if kind is Kind.FORTRAN else ()
            return Compiler(program, family, ("-fopenmp", "-foffload=disable", *long_lines), "for the host only")
        if family == _CRAY[kind]:
            limit = f"for the host only: load craype-accel-amd-{self._architecture}"
            return Compiler(program, family, ("-fopenmp",), "" if os.environ.get("CRAY_ACCEL_TARGET") else limit)
        own_libraries = () if family.startswith("amd") and kind is Kind.FORTRAN else ("-nogpulib",)
        return Compiler(program, family, (*AMD_OFFLOAD, f"--offload-arch={self._architecture}", *own_libraries))


def _family(program: str) -> str:
    name = re.sub(r"-[\d.]+$", "", os.path.basename(program))
    return "gcc" if name == "g++" else name


def _located(name: str) -> str:
    program = shutil.which(name)
    if not program:
        raise PorterError(f"{name}: no such compiler")
    known = sorted({family for families in _CANDIDATES.values() for family in families})
    if _family(program) not in known:
        raise PorterError(f"{name}: porter knows the flags of these compilers only: {', '.join(known)}")
    return os.path.abspath(program)
