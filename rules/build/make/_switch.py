"""The switch between the vendors, and the few variables that a ported Makefile gets for it."""

import re
from collections.abc import Iterable

from porter.frontends.make.statements import Kind, statements_of
from porter.frontends.make.words import call_at, closing_reference
from porter.ir.findings import Edit, Rank
from porter.ir.source import Source
from porter.toolchain.compilers import AMD_COMPILERS, CRAY_WRAPPERS
from porter.toolchain.flags import AMD_OFFLOAD, C_LENIENCY, HOST_LENIENCY

SWITCH = "$(if $(ON_AMD),"
HEADING = "# Builds for AMD GPUs. `make HIP_PLATFORM=nvidia` builds for NVIDIA's."
OFFLOAD_COMPILERS = {"C": "OFFLOAD_CC", "CXX": "OFFLOAD_CXX", "Fortran": "OFFLOAD_FC"}
DEFINITIONS = {
    "ON_AMD": ":= $(if $(filter nvidia,$(HIP_PLATFORM)),,yes)",
    "OFFLOAD_ARCH": "?= {architecture}",
    "ROCM_PATH": "?= /opt/rocm",
    "HIPCC": "?= $(firstword $(wildcard $(ROCM_PATH)/bin/hipcc) hipcc)",
    "HIP_CXX": "= $(HIPCC) --offload-arch=$(OFFLOAD_ARCH) {hip_flags}",
    "HIP_CPPFLAGS": "= -I$(ROCM_PATH)/include "
    f"$(if $(ON_AMD),-D__HIP_PLATFORM_AMD__ {' '.join(HOST_LENIENCY)},-D__HIP_PLATFORM_NVIDIA__)",
    # A build node may lack the driver's libraries, which the runtime only needs when it runs.
    "HIP_LDFLAGS": "= -L$(ROCM_PATH)/lib -Wl,-rpath,$(ROCM_PATH)/lib,--allow-shlib-undefined",
    **{
        name: f"?= $(if $(CRAYPE_VERSION),{CRAY_WRAPPERS[language]},{AMD_COMPILERS[language]})"
        for language, name in OFFLOAD_COMPILERS.items()
    },
    "OFFLOAD_C_LENIENCY": f"= {' '.join(C_LENIENCY)}",
    # Open MPI and MPICH take the compiler that they wrap from the environment.
    "OFFLOAD_MPICC": "?= $(if $(CRAYPE_VERSION),cc,env OMPI_CC=$(OFFLOAD_CC) MPICH_CC=$(OFFLOAD_CC) mpicc)",
    "OFFLOAD_MPICXX": "?= $(if $(CRAYPE_VERSION),CC,env OMPI_CXX=$(OFFLOAD_CXX) MPICH_CXX=$(OFFLOAD_CXX) mpicxx)",
    "OFFLOAD_MPIFC": "?= $(if $(CRAYPE_VERSION),ftn,env OMPI_FC=$(OFFLOAD_FC) MPICH_FC=$(OFFLOAD_FC) mpif90)",
    # Cray's wrappers take the GPU from the craype-accel module.
    "OFFLOAD_FLAGS": f"?= $(if $(CRAY_ACCEL_TARGET),-fopenmp,{' '.join(AMD_OFFLOAD)} --offload-arch=$(OFFLOAD_ARCH))",
    "HIPFORT_PATH": "?= $(ROCM_PATH)",
    "HIPFORT_FLAGS": "= -I. -I$(HIPFORT_PATH)/include/hipfort/$(if $(ON_AMD),amdgcn,nvptx)",
    "HIPFORT_LIBS": "= libporter_hipfort.a -L$(HIPFORT_PATH)/lib "
    "$(if $(ON_AMD),-lhipfort-amdgcn $(HIP_LDFLAGS) {hipfort_libraries},-lhipfort-nvptx)",
    "CRAY_FTN": ":= $(filter CRAY,$(PE_ENV))",
}
_USED = re.compile(rf"\$\(({'|'.join(DEFINITIONS)})\)")
_OPENING_COMMENTS = re.compile(r"(?:(?:[ \t]*#.*\n)+[ \t]*\r?\n|#!.*\n)?(?:\.POSIX:.*\n)?")


def switched(amd: str, nvidia: str = "") -> str:
    """NVIDIA's side comes last, where Make lets it keep its commas."""
    return f"{SWITCH}{amd},{nvidia})" if nvidia else f"{SWITCH}{amd})"


def nvidia_side(word: str) -> str:
    """A word as it was before it was ported."""
    last = closing_reference(word)
    call = call_at(word, last) if last and word.startswith(SWITCH, last.start) else None
    return word[slice(*call.arguments[2])] if call and len(call.arguments) == 3 else word


def is_ported(unit: Source) -> bool:
    return "ON_AMD" in unit.words


def definitions_for(unit: Source, edits: Iterable[Edit], values: dict[str, str]) -> list[Edit]:
    """The lines that these edits lean on, and that the file lacks."""
    wanted = {"ON_AMD"}.union(*(_USED.findall(edit.text) for edit in edits))
    for name in reversed(DEFINITIONS):
        if name in wanted:
            wanted.update(_USED.findall(DEFINITIONS[name]))
    statements = unit.derived(statements_of) if is_ported(unit) else []
    present = {each.name: each for each in reversed(statements) if each.kind is Kind.ASSIGNMENT}
    lacking = wanted - present.keys()
    lines = "".join(f"{name} {text.format(**values)}\n" for name, text in DEFINITIONS.items() if name in lacking)
    if "ON_AMD" in present:
        return [Edit.insert(unit.line_at(present["ON_AMD"].body.end).end, lines, Rank.DEFINITIONS)] if lines else []
    return [Edit.insert(top_of(unit), f"{HEADING}\n{lines}\n", Rank.DEFINITIONS)]


def top_of(unit: Source) -> int:
    """After the comment that opens the file."""
    opening = _OPENING_COMMENTS.match(unit.text, unit.start)
    return opening.end() if opening else unit.start


def at_the_end(unit: Source, lines: str, rank: int) -> Edit:
    return Edit.insert(len(unit.text), "\n" * (not unit.text.endswith("\n")) + f"\n{lines}\n", rank)
