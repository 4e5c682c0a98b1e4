"""Directives that only NVIDIA's compilers see."""

import re
from collections.abc import Iterator

from porter.frontends.c.conditions import UNDEFINED, outcomes
from porter.frontends.c.preprocessor import Branch
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Source
from porter.offload.inventory.builds import gpu_macro
from porter.offload.reading.base import Reader
from porter.vendors.project import Project

from ._tests import mentions, retested

_NVIDIA = ("__PGI", "__PGIC__", "__NVCOMPILER", "__NVCOMPILER_MAJOR__", "__NVCOMPILER_LLVM__")
TRIGGERS = {*_NVIDIA, *(each.lower() for each in _NVIDIA)}

FOR_NVIDIA_ALONE = Rule(
    "ACC821",
    "directive-for-nvidia-alone",
    Severity.AUTOMATIC,
    why="No compiler for an AMD GPU defines `__PGI` or `__NVCOMPILER`, so it would skip the directives under them.",
    before="void fetch(double *u) {\n#ifdef __PGI\n#pragma acc update self(u[0:9])\n#endif\n}",
    after="#if (defined(__PGI) || defined(_OPENMP))",
    by_hand="Where the branch holds code too, move the directives that every GPU build needs out of it.",
    example_file="example.c",
)

_NOT_CODE = re.compile(r"(?m)^[ \t]*#[ \t]*pragma(?:.*\\\r?\n)*.*|\s+")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if "acc" not in unit.words:
        return
    from porter.offload.reading.readers import reader_of

    reader, macro = reader_of(unit, project), gpu_macro(project)
    code = reader.preprocessor_code
    for conditional in reader.conditionals:
        branches = conditional.branches
        if not any(mentions(each, code, _NVIDIA) for each in branches) or mentions(branches[0], code, [macro]):
            continue
        taken = outcomes(conditional, code, _for_amd)
        with_directives = {
            each: seen for each, seen in zip(branches, taken, strict=True) if _has_directives(each, reader)
        }
        lost = [each for each, seen in with_directives.items() if seen is False]
        if not lost or len(lost) < len(with_directives):
            continue
        offset = branches[0].directive.line.start
        tests = ((each, name) for each in branches for name in _NVIDIA if not name.endswith("_"))
        edits = [
            edit
            for branch, name in tests
            for edit in retested(branch, code, name, f"(defined({name}) || defined({macro}))", f"({name} || {macro})")
        ]
        if edits and not _NOT_CODE.sub("", "".join(unit.code[slice(*each.body)] for each in branches)):
            yield FOR_NVIDIA_ALONE.at(unit, offset, "these directives are now for every GPU build", edits)
        else:
            message = "only NVIDIA's compilers see the directives in this branch; move those that AMD's need out of it"
            yield FOR_NVIDIA_ALONE.at(unit, lost[0].directive.line.start, message, severity=Severity.REVIEW)


def _for_amd(name: str) -> int | None:
    return UNDEFINED if name in (*_NVIDIA, "_CRAYFTN", "_CRAYC", "__GFORTRAN__") else None


def _has_directives(branch: Branch, reader: Reader) -> bool:
    return any(branch.body.holds(each.offset) for each in reader.pragmas.find("acc"))
