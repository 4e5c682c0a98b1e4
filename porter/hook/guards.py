"""Finds the vendor guards of ported code: the blocks that are meant for NVIDIA's compilers alone."""

import re

from porter.errors import UnreadableError
from porter.frontends.c.conditions import UNDEFINED, outcomes
from porter.frontends.c.unit import CUnit
from porter.ir.source import Language
from porter.vendors.branches import on_amd
from porter.vendors.project import Project

_NVIDIA_COMPILERS = ("_OPENACC", "__NVCOMPILER", "__PGI", "_CUDA")
_FOR_NVIDIA = r"(?i)\bcu(?:da|blas|fft|rand|sparse|solver|dnn)|\bnv(?:tx|ml)|\basm\b|(?:pragma[ \t]+|\$)(?:acc|cuf)\b"
# A port keeps a switch such as USE_CUDA that only turned the GPU on, and renames the code under it.
_PORTED = r"\bhip[A-Z/]|(?i:omp[ \t]+target)"


def guarded_lines(path: str, project: Project) -> list[range]:
    """Each with the line of its `#if`."""
    try:
        unit = project.unit(path)
        conditionals = getattr(unit, "conditionals", ()) if unit.language in (Language.C, Language.FORTRAN) else ()
    except UnreadableError:
        return []
    code = unit.code if isinstance(unit, CUnit) else getattr(unit, "preprocessor_code", "")
    guarded = []
    for conditional in conditionals:
        for branch, taken in zip(conditional.branches, outcomes(conditional, code, _value), strict=True):
            body = unit.text[slice(*branch.body)] if taken is False else ""
            if re.search(_FOR_NVIDIA, body) and not re.search(_PORTED, body):
                guarded.append(range(unit.locate(branch.directive.line.start)[0], unit.locate(branch.body.end)[0]))
    return guarded


def _value(macro: str) -> int | None:
    return UNDEFINED if macro in _NVIDIA_COMPILERS else on_amd(macro)
