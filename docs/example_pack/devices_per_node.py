"""Our old machine had four GPUs a node, and codes say so."""

from collections.abc import Iterator

from porter.api import CUnit, Edit, Finding, Project, Rule, Severity, constants_in, syntax_of

TRIGGERS = {"siteBindRanks"}

DEVICES_PER_NODE = Rule(
    "CENTRE101",
    "devices-per-node",
    Severity.AUTOMATIC,
    why="A node of the new machine has eight devices.",
    before="siteBindRanks(4);",
    after="siteBindRanks(8);",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in unit.calls(TRIGGERS):
        count = syntax_of(unit).expression_over(call.arguments[0]) if call.arguments else None
        if count and constants_in(unit, project).value(count) == 4:  # also through a macro or a constant
            edit = Edit(*count.span, "8")
            yield DEVICES_PER_NODE.at(unit, call.name.start, "a node has eight devices", [edit])
