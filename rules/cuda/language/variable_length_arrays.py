"""Variable-length arrays with an initialiser, which nvcc's host compiler allows and clang does not."""

import re
from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project

INITIALISED_VLA = Rule(
    "NVCC107",
    "initialised-vla",
    Severity.AUTOMATIC,
    why="GCC lets an array whose size is known only at run time have an initialiser. clang does not.",
    before="void count(int bins) {\n  int histogram[bins] = {0};\n}",
    after="  int histogram[bins]; __builtin_memset(histogram, 0, sizeof histogram);",
    by_hand="Declare the array without an initialiser, then assign its elements.",
)

_INITIALISER = r"\]\s*=\s*\{([^;]{0,200})\}\s*;"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for match in re.finditer(_INITIALISER, unit.seen_code) if unit.suffix in (".cu", ".cuh") else ():
        line_start = unit.line_at(match.start()).start
        array = re.search(r"\w[\s*]+(\w+)\s*\[\s*([a-z_]\w*)\s*$", unit.code[line_start : match.start()])
        function = scopes_of(unit).function_at(match.start()) if array else None
        if not array or not function or not _is_variable(array[2], unit.code[function.head.start : match.start()]):
            continue
        message = f"{array[1]} has a run-time size, so clang allows it no initialiser"
        if re.fullmatch(r"\s*(?:0(?:\.0*f?)?|NULL|nullptr|false)?\s*", match[1]):
            edit = Edit(match.start() + 1, match.end(), f"; __builtin_memset({array[1]}, 0, sizeof {array[1]});")
            yield INITIALISED_VLA.at(unit, match.start(), message, [edit])
        else:
            yield INITIALISED_VLA.at(unit, match.start(), message, severity=Severity.MANUAL)


def _is_variable(name: str, function_so_far: str) -> bool:
    """A parameter, or a local that is not constant. A template's parameter is constant."""
    text = re.sub(r"\btemplate\s*<[^{(]*", "", function_so_far)
    declared = re.search(rf"[(,;{{]([\w\s]*\b(?:int|unsigned|long|size_t|u?int\d+_t)\s+){name}\s*([,)=;])", text)
    return declared is not None and ("const" not in declared[1] or declared[2] in ",)")
