"""Tells which language an `.inc` or `.h` file holds."""

import re

from porter.ir.source import BYTE_EXACT, Language

_SAMPLE_BYTES = 16384
_FORTRAN_LINE = r"""(?imx)^[ \t]*(?:
      (?:integer|real|logical|complex|character|double[ ]*precision)\b(?:[ \t]*[*(,:]|[ \t]+\w)[^;{\\\n]*$
    | common[ \t]*/ | implicit[ ](?:none|real|double|integer) | parameter[ \t]*\( | dimension[ ]+\w+\(
    | use[ ]+\w+[ \t\r]*(?:,[ ]*only|$) | type[ \t]*\(\w+\).*:: | subroutine[ ]+\w+[ ]*\( | call[ ]+\w+[ \t]*\(
    | end[ ]?(?:do|subroutine|function|interface|module)\b | do[ ]+(?:\d+[ ,]+)?\w+[ ]*=.*, | [!c*]\$(?:acc|omp)\b
    | ![ \t]*[-=a-z][^;(){}&|\n]*$
)"""
_C_LINE = r"(?m)[;{}][ \t\r]*(?://.*|/\*.*)?$|^[ \t]*(?://|#[ \t]*pragma)"
_MAKE_LINE = r"(?m)^(?:(?:export )?[A-Z][A-Z0-9_]*[ \t]*[:+?]?=(?!.*[,;][ \t\r]*$)|ifn?eq[ (]|\t\$[({])"
_SHELL_LINE = r"(?m)^ *(?:fi|esac|done)[ \t\r]*$"


def language_inside(path: str) -> Language:
    try:
        with open(path, encoding=BYTE_EXACT) as file:
            sample = file.read(_SAMPLE_BYTES)
    except OSError:
        return Language.C
    if path.lower().endswith(".inc") and len(re.findall(_SHELL_LINE, sample)) > 1:
        return Language.SCRIPT
    if sample.count(";\n") * 20 > sample.count("\n"):
        return Language.C
    sample = re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sample)
    patterns = {Language.C: _C_LINE, Language.FORTRAN: _FORTRAN_LINE}
    if path.lower().endswith(".inc"):
        patterns[Language.MAKE] = _MAKE_LINE
    return max(patterns, key=lambda language: len(re.findall(patterns[language], sample)))
