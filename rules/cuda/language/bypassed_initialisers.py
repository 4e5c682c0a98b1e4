"""Variables that are initialised under one `case` and jumped over by the next."""

from collections.abc import Iterator
from itertools import pairwise

from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.syntax.nodes import Entity, Form, Statement
from porter.frontends.c.syntax.tables import can_meet
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import words_in
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"switch"}

BYPASSED = Rule(
    "NVCC919",
    "case-bypasses-initialiser",
    Severity.AUTOMATIC,
    why="In device code nvcc only warns when a `case` jumps over a variable's initialiser. clang stops. "
    "The statements of the earlier case get braces.",
    before="__device__ int pick(int n) {\n  switch (n) {\n  case 0: int twice = 2 * n; return twice;\n"
    "  default: return 1;\n  }\n}",
    after="case 0: { int twice = 2 * n; return twice; }",
    by_hand="Declare the variable above the `switch`, and assign to it in the case.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS) if is_gpu_source(unit, project) else ():
        if not device_function_at(unit, site.start):
            continue
        switch = syntax_of(unit).statement_at(site.start)
        if switch.kind is not Form.SWITCH or not switch.body:
            continue
        statements = switch.body.statements
        labels = [index for index, each in enumerate(statements) if each.kind is Form.CASE]
        for label, following in pairwise(labels):
            yield from _enclosed(unit, statements[label + 1 : following], statements[following], switch)


def _enclosed(unit: CUnit, case: list[Statement], next_label: Statement, switch: Statement) -> Iterator[Finding]:
    variables = [each for statement in case for each in statement.declared if each.kind is Entity.VARIABLE]
    bypassed = [each for each in variables if each.initialiser and "static" not in each.specifiers]
    if not bypassed or not can_meet(unit, bypassed[0].start, next_label.start):
        return
    first, start, end = bypassed[0], case[0].start, case[-1].end
    is_used_later = not words_in(unit.code[next_label.start : switch.end]).isdisjoint(each.name for each in variables)
    if is_used_later or unit.nesting.around(start) != unit.nesting.around(end - 1):
        message = f"the next case jumps over the initialiser of {first.name}: declare it above the switch"
        yield BYPASSED.at(unit, first.site.start, message, severity=Severity.MANUAL, subject="switch")
    else:
        edits = [Edit.insert(start, "{ ", Rank.OPENS_OUTERMOST), Edit.insert(end, " }", Rank.CLOSES_OUTERMOST)]
        yield BYPASSED.at(unit, first.site.start, f"{first.name} is kept inside its case", edits, subject="switch")
