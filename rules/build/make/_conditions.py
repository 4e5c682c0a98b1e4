"""Keeps a Makefile's own tests of its compiler and its machine working."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.statements import Kind, Statement, statements_of
from porter.ir.findings import Edit, Finding
from porter.ir.source import BYTE_EXACT, Source
from porter.toolchain import compilers

from . import _rules as rules
from ._build import Build
from ._switch import SWITCH, switched
from ._variables import names_in

_LOOKS_UP_NVCC = re.compile(r"(?:which|command -v|type(?: -p)?|wildcard)\s+((?:[^\s,()]|\$\(\w+\))*\bnvcc)(?=[\s)])")
_AS_A_PATH = re.compile(
    r"""(?:which|command -v|dirname|realpath|readlink -f|[({](?:dir|notdir|abspath|wildcard)|(?:test|\[) -[xef])"""
    r"""\s+"?(\$[({](\w+)[)}])"""
)
_QUOTED_PROGRAM = re.compile(r'[@+\s-]*("(\$[({](\w+)[)}])")')
_PROBE = re.compile(r"nvidia-smi|__nvcc_device_query|deviceQuery|(?i:nvcc)[)}]?\s+(?:--version|-V)")
_BUILD_WORDS = re.compile(r"\bnvcc\b|-lcudart|-gencode|-acc\b|\bnvfortran\b")


def port_tests(unit: Source, build: Build, statement: Statement) -> Iterator[Finding]:
    if statement.kind is Kind.INCLUDE:
        yield from _unknown_fragment(unit, build, statement)
    elif SWITCH not in statement.text:
        if statement.kind is Kind.CONDITION:
            yield from _comparison(unit, build, statement)
        if build.uses_cuda:
            yield from _lookups(unit, build, statement)


def _over(statement: Statement, match: re.Match[str], text: str) -> Edit:
    return Edit(statement.body.start + match.start(1), statement.body.start + match.end(1), text)


def _lookups(unit: Source, build: Build, statement: Statement) -> Iterator[Finding]:
    def is_nvcc(name: str) -> bool:
        return name in build.compiler_variables and name in build.variables.values and build.holds(name, compilers.NVCC)

    if statement.kind is not Kind.RULE:
        for match in _LOOKS_UP_NVCC.finditer(statement.text):
            edit = _over(statement, match, switched("$(shell command -v $(HIPCC))", match[1]))
            yield rules.COMPILER.at(unit, edit.start, "on AMD, look for hipcc", [edit])
    paths = [(match, match[2], f"$(firstword {match[1]})") for match in _AS_A_PATH.finditer(statement.text)]
    if statement.kind is Kind.RECIPE and (quoted := _QUOTED_PROGRAM.match(statement.text)):
        paths.append((quoted, quoted[3], quoted[2]))
    for match, name, text in paths:
        if is_nvcc(name):
            edit = _over(statement, match, text)
            yield rules.COMPILER.at(unit, edit.start, f"{name} now holds flags after the program", [edit])


def _comparison(unit: Source, build: Build, statement: Statement) -> Iterator[Finding]:
    """`ifeq ($(CC),nvc)` has to hold when CC is what stands in for nvc."""
    use = re.search(r"(\$[({](\w+)[)}])", statement.text)
    if not use or use[2] not in build.compiler_variables or use[2] not in build.variables.values:
        return
    compared = re.split(r"""[\s,()"']+""", statement.text.replace(use[1], " "))
    programs = build.variables.programs(use[1])
    if any(map(compilers.NVHPC.fullmatch, programs)):  # the stand-in must not pass for GCC as well
        programs = frozenset(each for each in programs if not compilers.GCC.fullmatch(each))
    for program in sorted(programs.intersection(compared)):
        is_nvcc = build.uses_cuda and compilers.NVCC.fullmatch(program)
        if stand_in := "$(HIP_CXX)" if is_nvcc else build.offload_compiler_for(program):
            edit = _over(statement, use, switched(f"$(subst {stand_in},{program},{use[1]})", f"$(firstword {use[1]})"))
            yield rules.COMPILER.at(unit, edit.start, f"the test for {program} also holds for its stand-in", [edit])
            return


def _unknown_fragment(unit: Source, build: Build, statement: Statement) -> Iterator[Finding]:
    path = os.path.normpath(os.path.join(os.path.dirname(unit.path), os.fsdecode(statement.text.encode(BYTE_EXACT))))
    if path not in build.project.files and os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, encoding=BYTE_EXACT) as file:
            content = file.read(1 << 20)
        if _BUILD_WORDS.search(content) and "ON_AMD" not in content:
            message = f"{path} sets up NVIDIA's tools, but is outside this run, or has no Makefile's name such as *.mk"
            yield rules.NOT_PORTED.at(unit, statement.body.start, message)


def probes(unit: Source, build: Build) -> Iterator[Finding]:
    """Only those whose answer decides whether the build stops."""
    statements = unit.derived(statements_of)
    stopping = {each.branch for each in statements if "$(error" in each.text}
    for each in statements if build.uses_cuda else ():
        if each.kind is Kind.CONDITION and each.branch in stopping:
            asked = sorted(build.variables.feeding([*names_in(each.text), each.text.strip()]))
            values = [each.text, *(value for name in asked for value in build.variables.values.get(name, ()))]
            if probe := next(filter(None, map(_PROBE.search, values)), None):
                message = f"this test can stop the build, and on AMD it gets no answer from `{probe[0]}`"
                yield rules.PROBE.at(unit, each.body.start, message)
