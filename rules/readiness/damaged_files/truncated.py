"""Files that end in the middle of something."""

from collections.abc import Iterator

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project

TRUNCATED = Rule(
    "PORT010",
    "truncated-file",
    Severity.MANUAL,
    why="The file ends inside a comment or a function, so part of it is probably missing.",
    before="__global__ void clear(float *x) {\n  x[threadIdx.x] =",
    by_hand="Restore the file. If it is a fragment that another file completes, add `porter: ignore[PORT010]`.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    end_of_code = len(unit.code.rstrip())
    comment = unit.text.find("/*", max(unit.text.rfind("*/") + 1, end_of_code))
    if comment >= 0 and "//" not in unit.text[unit.line_at(comment).start : comment + 1]:
        yield TRUNCATED.at(unit, comment, "this comment is never closed; is the file cut short?")
    elif unit.code.count("{") > unit.code.count("}") and not unit.is_header:
        # Macros and conditionals can hide a brace, but then the file still ends as a whole one does.
        ends_well = unit.directive_at(end_of_code - 1) or (
            unit.macros and unit.code[unit.line_at(end_of_code - 1).start] == "}"
        )
        if not ends_well and (opening := scopes_of(unit).unclosed) is not None:
            yield TRUNCATED.at(unit, opening, "this brace is never closed; is the file cut short?")
