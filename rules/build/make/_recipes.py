"""What the commands of recipes need beyond their own words. Done once, when a file is first ported."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

from porter.frontends.make.statements import Kind, statements_of
from porter.frontends.make.words import Word
from porter.ir.findings import Edit, Finding, Rank, Severity
from porter.ir.source import Source
from porter.toolchain import compilers

from . import _rules as rules
from ._build import Build, Invocation
from ._switch import OFFLOAD_COMPILERS, SWITCH, at_the_end, switched, top_of

_SOURCE = re.compile(r"^[^-].*\.(?:cu|c|cc|cpp|cxx|C)[\"']?$|^\.(?:cu|c|cc|cpp)$")
_OBJECT = re.compile(r"^(?!-).*\.(?:o|obj|a|so[.\d]*|cu_o)$")
_OBJECT_PATTERNS = "%.o %.a %.so"
_ARCHIVER = re.compile(r"(?m)(?:^|[\s@])(?:ar|\$[({]AR[)}])\s")
_BUILT_IN_COMPILERS = {"CC": "C", "CXX": "CXX", "FC": "Fortran"}


def port_recipes(unit: Source, build: Build) -> Iterator[Finding]:
    for invocation in build.invocations:
        if invocation.unit.path == unit.path:
            if build.uses_cuda:
                yield from _host_flags(invocation, build)
                yield from _device_link(invocation, build)
            if build.links(invocation) and invocation.arguments:
                yield from _linking(invocation, build)
    if any(each.kind is Kind.RULE for each in unit.derived(statements_of)):
        yield from _built_in_rules(unit, build)


def _hip_cppflags(build: Build) -> str:
    return switched("$(HIP_CPPFLAGS)") if build.project.settings.style == "header" else "$(HIP_CPPFLAGS)"


def _after(word: Word, text: str) -> Edit:
    return Edit.insert(word.end, f" {text}", Rank.AFTER_WORD)


def _host_flags(invocation: Invocation, build: Build) -> Iterator[Finding]:
    given = build.all_given(invocation)
    sources = [word.strip("\"'") for word in given if _SOURCE.search(word)]
    if not invocation.runs(*compilers.HOST) or invocation.runs(compilers.FORTRAN):
        sources = [each for each in sources if each.endswith(".c")]  # hipcc sets up HIP for all but C
    elif not sources and "-c" in given:
        sources = ["%.c", "%.cc", "%.cpp", "%.cxx"]
    if any(_calls_hip(source, build) for source in sources):
        edit = _after(invocation.program, _hip_cppflags(build))
        yield rules.HOST_FLAGS.at(invocation.unit, invocation.program.start, "host code needs HIP's headers", [edit])


def _calls_hip(source: str, build: Build) -> bool:
    name = os.path.basename(source)
    suffix = os.path.splitext("x" + name)[1]
    ending = suffix if re.search(r"[%*$]", name) or name == suffix else f"/{name}"
    return (build.use.is_unknown and suffix != ".cu") or any(f"/{path}".endswith(ending) for path in build.host_units)


def _device_link(invocation: Invocation, build: Build) -> Iterator[Finding]:
    """hipcc's form of it is an archive whose last member is the device code. Any linker takes that, but ar does not."""
    outputs = [word.text for before, word in pairwise(invocation.arguments) if before.text == "-o"]
    if outputs and {"-dlink", "--device-link"} & set(build.all_given(invocation)) and _ARCHIVER.search(build.code):
        output = outputs[0]
        steps = f"&& ar p {output} `ar t {output} | tail -1` > {output}.tmp && mv {output}.tmp {output}"
        edit = _after(invocation.arguments[-1], switched(steps))
        yield rules.LINKING.at(invocation.unit, invocation.program.start, "keep only the linked device code", [edit])


def _linking(invocation: Invocation, build: Build) -> Iterator[Finding]:
    unit, program, given = invocation.unit, invocation.program, build.all_given(invocation)
    by_hipcc = build.uses_cuda and invocation.runs(compilers.NVCC)
    links_cuda = by_hipcc or (build.uses_cuda and any(re.search(r"cudart|-lcuda\b", word) for word in given))
    # GCC's OpenMP runtime lacks what clang's objects call.
    has_openmp = links_cuda and "-fopenmp" in build.code and bool(build.own(build.use.need_openmp))
    has_openmp = has_openmp and not any(word.endswith(".cu") for word in given)
    extra = ["-fopenmp"] * (has_openmp and not any("-fopenmp" in word for word in given))
    if links_cuda and not by_hipcc and has_openmp:
        if not all(map(compilers.PLAIN_HOST.fullmatch, invocation.programs)):
            message = "hipcc's objects need clang's OpenMP runtime: on AMD, have this compiler wrap amdclang++"
            yield rules.NOT_PORTED.at(unit, program.start, message, severity=Severity.REVIEW)
            return
        by_hipcc = True
        start = program.end - len(program.text.lstrip("@+-"))
        edits = [Edit.insert(start, f"{SWITCH}$(HIP_CXX),"), Edit.insert(program.end, ")")]
        yield rules.LINKING.at(unit, start, "hipcc has to link these objects", edits)
    if by_hipcc and (edits := _objects_after_sources(invocation, build)):
        yield rules.LINKING.at(unit, edits[0].start, "hipcc would read these objects as sources", edits)
    if links_cuda and build.own(build.use.need_roctx) and "-lnvToolsExt" not in given:
        extra.append("$(HIP_LDFLAGS) -lroctx64")
    is_c = all(compilers.language_of(each) == "C" for each in invocation.programs)
    if build.offloads and invocation.runs(compilers.NVHPC) and is_c and "-lm" not in given and build.use.uses_libm:
        extra.append("-lm")  # NVHPC links it by itself
    if extra:
        edit = _after(invocation.arguments[-1], switched(" ".join(extra)))
        yield rules.LINKING.at(unit, program.start, f"on AMD this link also needs {' '.join(extra)}", [edit])


def _objects_after_sources(invocation: Invocation, build: Build) -> list[Edit]:
    """hipcc stops naming languages at the first `-x`, so on AMD the objects go behind all sources and a `-x none`."""
    given = {word: build.given(invocation, word) for word in invocation.inputs}
    sources = [word for word in given if any(map(_SOURCE.search, given[word]))]
    late = [word for word in given if sources and word >= sources[0] and any(map(_OBJECT.search, given[word]))]
    if not late:
        return []
    if late[0] > sources[-1]:
        return [Edit.insert(late[0].start, switched("-x none") + " ", Rank.BEFORE_WORD)]
    moved = " ".join(f"$(filter {_OBJECT_PATTERNS},{word.text})" if word in sources else word.text for word in late)
    edits = [_after(sources[-1], switched(f"-x none {moved}"))]
    for word in late:
        kept = f"$(filter-out {_OBJECT_PATTERNS},{word.text})" if word in sources else ""
        edits += [Edit.insert(word.start, f"{SWITCH}{kept},", Rank.BEFORE_WORD), Edit.insert(word.end, ")")]
    return sorted(edits)


def _built_in_rules(unit: Source, build: Build) -> Iterator[Finding]:
    if build.uses_cuda:
        named = {os.path.basename(word) for each in build.invocations for word in build.all_given(each)}
        unnamed = {os.path.splitext(path)[1] for path in build.host_units if os.path.basename(path) not in named}
        if not all(map(build.has_rule_for, unnamed)):
            edit = at_the_end(unit, f"override CPPFLAGS += {_hip_cppflags(build)}", Rank.LATE_FLAGS)
            yield rules.HOST_FLAGS.at(unit, top_of(unit), "Make's built-in rules need HIP's headers", [edit])
    for name, language in _BUILT_IN_COMPILERS.items() if build.offloads else ():
        if build.leaves_to_make(name):
            lines = f"ifeq ($(origin {name})$(ON_AMD),defaultyes)\n{name} = $({OFFLOAD_COMPILERS[language]})\nendif\n\n"
            edit = Edit.insert(top_of(unit), lines, Rank.DEFAULT_COMPILERS)
            yield rules.OFFLOAD.at(unit, top_of(unit), f"Make's own {name} cannot offload to AMD GPUs", [edit])
