"""C's `restrict` in C++, where only NVIDIA's HPC compiler takes it."""

import re

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site

_BEFORE_NAME = re.compile(r"[\s\\]+[A-Za-z_]")
_NAMELESS = re.compile(r"\s*[,)]")


def restrict_qualifiers(unit: CUnit) -> list[Site]:
    """The word may also be a name, as that of a multigrid's function. No other name follows it then."""
    code, sites = unit.code, unit.uses({"restrict"})
    behind_stars = {each for each in sites if code[lexer.skip_space_back(code, each.start) - 1] == "*"}
    sites = [each for each in sites if each in behind_stars or not unit.directive_at(each.start)]
    named = {each for each in sites if _BEFORE_NAME.match(code, each.end)}
    return sorted(named | {each for each in behind_stars if named and _NAMELESS.match(code, each.end)})
