"""Points an Autotools build at the stand-in for nvcc."""

import os
import re
from collections.abc import Iterator

from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.toolchain.flags import library_named
from porter.toolchain.tables import NO_TWIN
from porter.vendors.project import Project

from ._stand_in import System, environment_line, fix, is_to_port, path_to, system_of, toolkit_folders, uses_cuda

LANGUAGES = {Language.BUILD, Language.MAKE}

AUTOTOOLS = Rule(
    "BUILD730",
    "build-autotools",
    Severity.AUTOMATIC,
    why="On AMD, configure finds a stand-in for CUDA's toolkit, whose nvcc and libraries are ROCm's. Its checks for "
    "CUDA's headers and functions are answered for it.",
    before="AC_INIT([solver], [1])\nAC_PATH_PROG([NVCC], [nvcc])",
    after='eval "$(OFFLOAD_ARCH=${OFFLOAD_ARCH:-gfx90a} bash "$srcdir/porter_nvcc.sh" --environment)"',
    example_file="configure.ac",
)

_AFTER_INIT = re.compile(r"(?m)^(?:AC_INIT(?:\((?:[^()]|\([^()]*\))*\))?|ac_compiler_gnu=\$ac_cv_c_compiler_gnu).*\n")
_NAMES_TOOLKIT = re.compile(r"AC_ARG_WITH\(\s*\[?(cuda(?:[-_](?:home|dir|path|root|prefix|toolkit))?)[\],]")
_CHECKS_LIBRARY = re.compile(r"AC_CHECK_LIB\(\s*\[?([\w-]+)\]?\s*,\s*\[?(\w+)")
_SEARCHES_LIBRARIES = re.compile(r"AC_SEARCH_LIBS\(\s*\[?(\w+)\]?\s*,\s*\[?([\w-]+)")
_CHECKS_HEADERS = re.compile(r"AC_CHECK_HEADERS?(?:_ONCE)?\(\s*\[?([\w./\s]+)")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if is_to_port(unit, project, System.AUTOCONF):
        yield from _configure(unit, project)
    elif is_to_port(unit, project, System.MACROS) and (edits := toolkit_folders(unit)):
        yield fix(AUTOTOOLS, unit, project, edits[0].start, "on AMD, the toolkit is its stand-in", edits)
    elif is_to_port(unit, project, System.AUTOMAKE) and uses_cuda(unit):
        yield from _makefile(unit, project)


def _configure(unit: Source, project: Project) -> Iterator[Finding]:
    inputs = project.shared(_inputs_below, os.path.dirname(unit.path))
    start = _AFTER_INIT.search(unit.text)
    if not start or not any(map(uses_cuda, [unit, *inputs])):
        return
    edits = toolkit_folders(unit)
    if "porter_nvcc.sh" not in unit.text:
        lines = environment_line(unit, project, "$srcdir")
        lines += 'CPPFLAGS="$CPPFLAGS${HIP_CPPFLAGS:+ $HIP_CPPFLAGS}" LDFLAGS="$LDFLAGS${HIP_LDFLAGS:+ $HIP_LDFLAGS}"\n'
        for name in sorted({name for each in inputs for name in _NAMES_TOOLKIT.findall(each.text)}):
            variable = "with_" + name.replace("-", "_")
            lines += f"case ${variable} in /*) {variable}=${{PORTER_CUDA:-${variable}}} ;; esac\n"
        if answers := sorted({answer for each in inputs for answer in _answers(each, project)}):
            lines += f'if test -n "$PORTER_CUDA"; then {" ".join(answers)}; fi\n'
        edits.append(Edit.insert(start.end(), lines))
    yield fix(AUTOTOOLS, unit, project, start.start(), "on AMD, configure finds the stand-in for nvcc", edits)


def _inputs_below(project: Project, folder: str) -> list[Source]:
    """The files that Autoconf and Automake read for the configure script in a folder."""
    prefix = os.path.join(folder, "")
    units = (unit for unit in project.units(Language.BUILD, Language.MAKE) if unit.path.startswith(prefix))
    return [unit for unit in units if system_of(unit) in (System.AUTOCONF, System.MACROS, System.AUTOMAKE)]


def _answers(unit: Source, project: Project) -> Iterator[str]:
    """Values for Autoconf's cache: its checks name functions and headers that ROCm has under other names."""

    def has_twin(name: str) -> bool:
        library = library_named(name)
        return library is not None and library.amd != NO_TWIN

    def cached(name: str) -> str:
        return "ac_cv_" + re.sub(r"\W", "_", name)

    for library, function in _CHECKS_LIBRARY.findall(unit.text):
        if has_twin(library):
            yield f"{cached(f'lib_{library}_{function}')}=yes"
    for function, library in _SEARCHES_LIBRARIES.findall(unit.text):
        if has_twin(library):
            yield f"{cached(f'search_{function}')}=-l{library}"
    for header in " ".join(_CHECKS_HEADERS.findall(unit.text)).split():
        if getattr(project.catalog.header(header), "target", ""):
            yield f"{cached(f'header_{header}')}=yes"


def _makefile(unit: Source, project: Project) -> Iterator[Finding]:
    """What configure exports is gone when make runs, so a bare `nvcc` would not be found."""
    folders = [os.path.dirname(path) for path in project.files if os.path.basename(path).startswith("configure")]
    top = max((each for each in folders if unit.path.startswith(os.path.join(each, ""))), key=len, default=None)
    as_top = Source(os.path.join(top or "", "configure"), "", Language.BUILD) if top is not None else unit
    is_autoconf = top is not None and any(
        system_of(each) is System.AUTOCONF for each in project.shared(_inputs_below, top)
    )
    path = f"@top_srcdir@/{path_to(as_top, project, 'make/stand_in')}"
    if not is_autoconf:  # another tool fills in the template, which stays where it is
        path = f"$(dir $(firstword $(MAKEFILE_LIST))){path_to(unit, project, 'make/stand_in')}"
    # Automake leaves `-include` for make to read.
    lines = f"\nOFFLOAD_ARCH ?= {project.site.architecture}\n-include {path}\n"
    edits = [] if "porter_gpu.mk" in unit.text else [Edit.insert(len(unit.text), lines)]
    finding = fix(AUTOTOOLS, unit, project, unit.start, "on AMD, make finds the stand-in for nvcc", edits)
    yield finding._replace(needs=(*finding.needs, "make/stand_in"))
