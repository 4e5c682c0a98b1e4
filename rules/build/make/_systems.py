"""Leaves out the branches that a Makefile has for Windows and macOS."""

import re

from porter.frontends.make.statements import Statement, Test, statements_of
from porter.ir.source import Source

_OTHER_SYSTEM = re.compile(r"(?i)windows|darwin|_NT-|cygwin|mingw|msys|\bwin(?:32|64)\b|\bmacos|\bosx\b")
_COMPARES_WITH_NOTHING = re.compile(r"""(?i)^\(\s*(?:0|no|false|"")?\s*,|,\s*(?:0|no|false|"")?\s*\)$|^""\s|\s""$""")


def statements_on_linux(unit: Source) -> list[Statement]:
    """Use it through `unit.derived`."""
    statements = unit.derived(statements_of)
    if not _OTHER_SYSTEM.search(unit.text):
        return statements
    elsewhere: dict[Test | None, bool] = {None: False}
    for statement in statements:
        unknown = []
        test = statement.test
        while test and test not in elsewhere:
            unknown.append(test)
            test = test.outer
        for test in reversed(unknown):
            elsewhere[test] = elsewhere[test.outer] or _asks_for_another_system(test)
    return [each for each in statements if not elsewhere[each.test]]


def _asks_for_another_system(test: Test) -> bool:
    if not _OTHER_SYSTEM.search(test.text) or "linux" in test.text.lower():
        return False
    is_affirmative = test.keyword in ("ifeq", "ifdef")
    if _COMPARES_WITH_NOTHING.search(test.text):
        is_affirmative = not is_affirmative
    return is_affirmative == test.holds
