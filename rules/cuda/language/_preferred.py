"""Marks a function of the project's as the one to call where HIP has the same."""

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Declared
from porter.ir.findings import Edit

PREFERRED = "dialect/preferred"


def preferred(function: Declared) -> list[Edit]:
    """None if it has the mark."""
    end = lexer.skip_space_back(function.code, function.body.start if function.body else function.end)
    return (
        []
        if "PORTER_PREFERRED" in function.code[function.parentheses.end : end]
        else [Edit.insert(end, " PORTER_PREFERRED")]
    )
