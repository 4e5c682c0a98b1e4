"""Reads the template arguments of a name wherever it stands."""

from porter.frontends.c.syntax.nodes import Node, Statement
from porter.frontends.c.syntax.tree import root_of
from porter.frontends.c.tokens import TEMPLATE_ARGUMENTS
from porter.ir.source import Site, Span


def template_arguments_after(node: Node, site: Site) -> list[Span]:
    """Those of a name in a node, even of one that only qualifies another, as in `Sum<int>::Storage`."""
    reader = root_of(node).reader
    statement = node if isinstance(node, Statement) else node.enclosing(Statement) or node
    following = reader.tokens(Span(site.start, statement.end), declaring=True)[1:2]
    return reader.parts(following[0].inside) if following and following[0].text == TEMPLATE_ARGUMENTS else []
