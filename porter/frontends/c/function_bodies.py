"""Finds the functions of a file by their braces alone, so that a rule reads the syntax of only a few."""

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Span


def function_bodies(unit: CUnit) -> list[tuple[str, Span]]:
    """The text before the brace of each outermost function, and its body. Use through `unit.derived`."""
    scopes, found = scopes_of(unit), []
    opening = scopes.code.find("{")
    while opening >= 0 and (scope := scopes.at(opening)):
        head, resume = scopes.head_of(scope), opening + 1
        if "(" in head and (head.rstrip().endswith(")") or scopes.kind_of(scope)[0] == "block"):
            found.append((head, scope.body))
            resume = scope.body.end
        opening = scopes.code.find("{", resume)
    return found
