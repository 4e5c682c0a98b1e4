"""What the commands of recipes need beyond their own words."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.statements import Kind
from porter.frontends.make.words import Word
from porter.ir.findings import Edit, Finding, Rank
from porter.ir.source import Source
from porter.toolchain import compilers, flags

from . import _rules as rules
from ._build import Build, Invocation
from ._switch import OFFLOAD_COMPILERS, at_the_end, switched, top_of
from ._systems import statements_on_linux

_SOURCE = re.compile(r"^[^-].*\.(?:cu|c|cc|cpp|cxx|C)[\"']?$|^\.(?:cu|c|cc|cpp)$")
_COMPUTED = re.compile(r"^\$\(shell|^`")
_BUILT_IN_COMPILERS = {"CC": "C", "CXX": "CXX", "FC": "Fortran"}


def port_recipes(unit: Source, build: Build) -> Iterator[Finding]:
    for invocation in build.invocations:
        if invocation.unit.path == unit.path:
            has_host_flags = "HIP_CPPFLAGS" in invocation.statement.text
            if build.calls_runtime and invocation.runs(*compilers.HOST, compilers.FORTRAN) and not has_host_flags:
                yield from _host_flags(invocation, build)
            if invocation.arguments and build.links(invocation) and _may_run_nvhpc(invocation, build):
                yield from _linking(invocation, build)
    if any(each.kind is Kind.RULE for each in unit.derived(statements_on_linux)):
        yield from _built_in_rules(unit, build)


def _hip_cppflags(build: Build) -> str:
    return switched("$(HIP_CPPFLAGS)") if build.project.settings.style == "header" else "$(HIP_CPPFLAGS)"


def _after(word: Word, text: str) -> Edit:
    return Edit.insert(word.end, f" {text}", Rank.AFTER_WORD)


def _host_flags(invocation: Invocation, build: Build) -> Iterator[Finding]:
    given, texts = build.all_given(invocation), [word.text for word in invocation.inputs]
    sources = [word.strip("\"'") for word in given if _SOURCE.search(word)]
    if not invocation.runs(*compilers.HOST):
        sources = [each for each in sources if each.endswith(".c")]
    elif not sources and "-c" in given:
        sources = ["%.c", "%.cc", "%.cpp", "%.cxx"]
    is_unknown = invocation.runs(*compilers.HOST) and not sources and any(map(_COMPUTED.search, texts))
    if any(_calls_hip(source, build) for source in sources) or (is_unknown and build.host_units):
        # A compiler that is switched may take the flags behind it to NVIDIA's side.
        is_switched = build.offload_compiler_for(os.path.basename(invocation.program.text)) and invocation.arguments
        edit = _after(invocation.arguments[-1] if is_switched else invocation.program, _hip_cppflags(build))
        yield rules.HOST_FLAGS.at(invocation.unit, invocation.program.start, "host code needs HIP's headers", [edit])


def _calls_hip(source: str, build: Build) -> bool:
    name = os.path.basename(source)
    suffix = os.path.splitext("x" + name)[1]
    ending = suffix if re.search(r"[%*$]", name) or name == suffix else f"/{name}"
    return (build.use.is_unknown and suffix != ".cu") or any(f"/{path}".endswith(ending) for path in build.host_units)


def _may_run_nvhpc(invocation: Invocation, build: Build) -> bool:
    return invocation.runs(compilers.NVHPC) or (invocation.runs(compilers.MPI_WRAPPER) and not build.uses_cuda)


def _linking(invocation: Invocation, build: Build) -> Iterator[Finding]:
    is_c = any(compilers.language_of(each) == "C" for each in invocation.programs)
    lacks_libm = build.use.uses_libm and not build.always_gives(invocation, "-lm")
    if build.offloads and is_c and lacks_libm:
        edit = _after(invocation.arguments[-1], switched("-lm"))
        yield rules.LINKING.at(invocation.unit, invocation.program.start, "on AMD this link also needs -lm", [edit])
    is_implied = build.calls_runtime and build.offloads and build.own(build.use.hip_units)
    if is_implied and not any(map(_links_runtime, (invocation.statement.text, *build.all_given(invocation)))):
        edit = _after(invocation.arguments[-1], switched("$(HIP_LDFLAGS) -lamdhip64"))
        yield rules.LINKING.at(invocation.unit, invocation.program.start, "on AMD this link also needs HIP", [edit])


def _links_runtime(text: str) -> bool:
    """Once it is ported: each of NVIDIA's libraries brings `HIP_LDFLAGS`."""
    return "HIP_LDFLAGS" in text or flags.names_a_library(text)


def _built_in_rules(unit: Source, build: Build) -> Iterator[Finding]:
    if build.calls_runtime and build.host_units and not re.search(r"override CPPFLAGS \+=.*HIP_CPPFLAGS", unit.text):
        named = {os.path.basename(word) for each in build.invocations for word in build.all_given(each)}
        unnamed = {os.path.splitext(path)[1] for path in build.host_units if os.path.basename(path) not in named}
        if not all(map(build.has_rule_for, unnamed)):
            edit = at_the_end(unit, f"override CPPFLAGS += {_hip_cppflags(build)}", Rank.LATE_FLAGS)
            yield rules.HOST_FLAGS.at(unit, top_of(unit), "Make's built-in rules need HIP's headers", [edit])
    for name, language in _BUILT_IN_COMPILERS.items() if build.offloads else ():
        if build.leaves_to_make(name) and f"$(origin {name})$(ON_AMD)" not in unit.text:
            lines = f"ifeq ($(origin {name})$(ON_AMD),defaultyes)\n{name} = $({OFFLOAD_COMPILERS[language]})\nendif\n\n"
            edit = Edit.insert(top_of(unit), lines, Rank.DEFAULT_COMPILERS)
            yield rules.OFFLOAD.at(unit, top_of(unit), f"Make's own {name} cannot offload to AMD GPUs", [edit])
