"""Points a shell script that builds GPU code at the stand-ins for NVIDIA's compilers."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.words import shell_commands, words_of
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Language, Source
from porter.toolchain import compilers
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

from ._lines import lines_of, program_among
from ._stand_in import (
    System,
    environment_line,
    finds_nvhpc_stand_ins,
    fix,
    is_to_port,
    offloads_through_mpi,
    toolkit_folders,
    uses_cuda,
)

LANGUAGES = {Language.SCRIPT, Language.BUILD}

SCRIPT = Rule(
    "BUILD731",
    "build-script",
    Severity.AUTOMATIC,
    why="On AMD, the script finds a stand-in for CUDA's toolkit, whose nvcc and libraries are ROCm's.",
    before="nvcc -O2 -arch=sm_80 solver.cu -lcublas",
    after='eval "$(OFFLOAD_ARCH=${OFFLOAD_ARCH:-gfx90a} bash "$(dirname "${BASH_SOURCE:-$0}")/porter_nvcc.sh" '
    '--environment)"',
    example_file="build.sh",
)
NVHPC_SCRIPT = Rule(
    "BUILD841",
    "nvhpc-script",
    Severity.AUTOMATIC,
    why="On AMD, the script finds stand-ins for NVHPC's compilers, which translate the flags and run AMD's or Cray's.",
    before="nvfortran -fast -acc -Minfo=accel solver.f90",
    after='eval "$(OFFLOAD_ARCH=${OFFLOAD_ARCH:-gfx90a} bash "$(dirname "${BASH_SOURCE:-$0}")/porter_nvhpc.sh" '
    '--environment)"',
    example_file="build.sh",
)

_OWN_FOLDER = '$(dirname "${BASH_SOURCE:-$0}")'
_NVHPC_STAND_INS = "nvhpc/compilers"
_OPENING_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*")
_HOST_VARIABLE = re.compile(r"\$\{?(?:MPI)?(?:CC|CXX|LD)\}?")
# What the script writes into a Makefile runs later, without its environment.
_NAMES_NVCC = re.compile(r"""(?:\w\s*[:?]?=\s*["']?|:-|^\t@?)(nvcc)(?=["'}\s]|$)""", re.M)
_WRITES_MAKEFILE = re.compile(r"(?i)>\s*\S*(?:makefile|\.mk|\.mak|make\.\w+)\b")
_LITERAL_TEXT = re.compile(r"""<<-?\s*(?:['"]|\\)(\w+)['"]?.*\n(?:.*\n){0,500}?\s*\1\b""")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    runs_nvhpc = finds_nvhpc_stand_ins(unit, project)
    # NVHPC finds CUDA's headers and runtime with no flag that names them.
    implies_cuda = runs_nvhpc and project.shared(BuildNeeds).names_host_unit(unit.text, os.path.dirname(unit.path))
    runs_nvcc = is_to_port(unit, project, System.SHELL) and (implies_cuda or uses_cuda(unit))
    if runs_nvcc:
        yield from _for_nvcc(unit, project)
    if runs_nvhpc:
        yield _for_nvhpc(unit, project, has_comment=runs_nvcc)


def _for_nvhpc(unit: Source, project: Project, has_comment: bool) -> Finding:
    start, edits = _place_for_environment(unit), []
    if "porter_nvhpc.sh" not in unit.text:
        line = environment_line(unit, project, _OWN_FOLDER, _NVHPC_STAND_INS)
        if offloads_through_mpi(unit):
            line = line.replace("--environment", "--environment --mpi")
        edits.append(Edit.insert(start, line.partition("\n")[2] if has_comment else line, Rank.DEFAULT_COMPILERS))
    launcher = ["fortran_launcher/launcher"] if project.shared(BuildNeeds).has_fortran_support else []
    finding = fix(
        NVHPC_SCRIPT, unit, project, start, "on AMD, this script finds stand-ins for NVHPC's compilers", edits
    )
    return finding._replace(needs=(_NVHPC_STAND_INS, *launcher))


def _for_nvcc(unit: Source, project: Project) -> Iterator[Finding]:
    edits = [*toolkit_folders(unit), *_host_commands(unit, project)]
    start = _place_for_environment(unit)
    if "porter_nvcc.sh" not in unit.text:
        line = environment_line(unit, project, _OWN_FOLDER)
        edits.append(Edit.insert(start, line, Rank.DEFINITIONS))
    literal = [match.span() for match in _LITERAL_TEXT.finditer(unit.text)]
    for name in _NAMES_NVCC.finditer(unit.text) if _WRITES_MAKEFILE.search(unit.text) else ():
        if any(first <= name.start(1) < last for first, last in literal) or name[0].endswith("'nvcc"):
            message = (
                "this text becomes a Makefile that runs nvcc: have it include porter_gpu.mk, or run make from here"
            )
            yield SCRIPT.at(unit, name.start(1), message, severity=Severity.MANUAL, needs=["make/stand_in"])
        else:
            edits.append(Edit.insert(name.start(1), "${PORTER_CUDA:+$PORTER_CUDA/bin/}"))
    yield fix(SCRIPT, unit, project, start, "on AMD, this script finds the stand-in for nvcc", edits)


def _place_for_environment(unit: Source) -> int:
    """After the modules that the script loads before it changes folder, since those may bring the toolkit."""
    opening = _OPENING_COMMENTS.match(unit.text, unit.start)
    place = opening.end() if opening else unit.start
    for line in lines_of(unit):
        if re.search(r"(?i)\b(?:cd|pushd)\s|nvcc|CUDA_|\b(?:nv(?:c|fortran)|pg[cf]\w*|mpi[cf]\w+)\b(?!/)", line.text):
            break
        if re.match(r"(?:module|ml)\s", line.text) and unit.line_at(line.start).start == line.start:
            place = unit.line_at(line.end).end
    return place


def _host_commands(unit: Source, project: Project) -> Iterator[Edit]:
    host_units = project.shared(BuildNeeds).host_units
    for line in lines_of(unit):
        is_for_gpu = "-lcu" in line.text or (host_units and re.search(r"\.(?:c|cc|cpp|cxx)\b| -c\b", line.text))
        if not is_for_gpu or "HIP_LDFLAGS" in line.text:
            continue
        for words in shell_commands(words_of(line.text)):
            program = program_among(words)
            name = program.text.strip("\"'").rpartition("/")[2] if program else ""
            is_host = compilers.is_compiler(name) and not compilers.NVCC.fullmatch(name)
            if program and (is_host or _HOST_VARIABLE.fullmatch(name)):
                for_headers = "" if compilers.FORTRAN.fullmatch(name) else " ${HIP_CPPFLAGS-}"
                yield Edit.insert(line.start + program.end, f"{for_headers} ${{HIP_LDFLAGS-}}")
