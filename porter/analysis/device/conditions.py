"""The conditions under which a place in a function is reached."""

from collections.abc import Iterator

from porter.frontends.c.syntax.flow import can_complete
from porter.frontends.c.syntax.nodes import Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import is_function


def conditions_over(node: Node) -> Iterator[tuple[Expression, bool]]:
    """Each with whether it holds: of the `if`s and `&&`s around the node, and of the earlier `if`s that leave."""
    inner = node
    for outer in node.ancestors():
        if is_function(outer):
            return
        if isinstance(outer, Statement) and outer.kind is Form.IF and inner in (outer.body, outer.otherwise):
            if outer.condition:
                yield outer.condition, inner is outer.body
        elif isinstance(outer, Statement) and outer.kind is Form.BLOCK:
            yield from _after_exits(outer, inner)
        elif isinstance(outer, Expression) and outer.operands and inner is not outer.operands[0]:
            if outer.kind is Op.CONDITIONAL:
                yield outer.operands[0], inner is outer.operands[1]
            elif outer.operator in ("&&", "||"):
                yield outer.operands[0], outer.operator == "&&"
        inner = outer


def _after_exits(block: Statement, place: Node) -> Iterator[tuple[Expression, bool]]:
    for statement in reversed(block.statements):
        if statement.start >= place.start:
            continue
        if statement.kind in (Form.LABEL, Form.CASE):  # a jump may come in after the earlier ones
            return
        if leaves_by_first_branch(statement) and statement.condition:
            yield statement.condition, False


def leaves_by_first_branch(statement: Statement) -> bool:
    """Whether it is an `if` after which only the threads that failed its test go on."""
    return statement.kind is Form.IF and statement.body is not None and not can_complete(statement.body)
