"""What the project's index keeps of a file's own declarations, and how far each reaches."""

import re
from collections.abc import Collection
from typing import NamedTuple

from porter.frontends.c import lexer
from porter.frontends.c.syntax.keywords import NEVER_DECLARING
from porter.frontends.c.syntax.nodes import Declared, Entity, Node
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Site, Span, words_in

_AFTER_NAME = re.compile(r"[\s\\]*(?:[;,=\[({)}]|:(?!:)|$)")
_TYPES = (Entity.RECORD, Entity.ENUM, Entity.ALIAS, Entity.NAMESPACE, Entity.TYPE_PARAMETER)


class Declaration(NamedTuple):
    name: str
    kind: str  # macro, type, function or variable
    path: str
    offset: int
    line: int
    block: Span | None = None  # where a local name is visible
    owner: str = ""  # the class or namespace that it belongs to


def find_declarations(unit: CUnit, names: Collection[str]) -> list[Declaration]:
    """The file's own declarations of these names. A bare prototype declares someone else's function."""
    found = []
    for site in unit.uses(names):
        if directive := unit.directive_at(site.start):
            if directive.keyword == "define" and directive.argument.start == site.start:
                found.append(Declaration(site.name, "macro", unit.path, site.start, unit.locate(site.start)[0]))
        elif could_be_declared(unit, site) and (declared := syntax_of(unit).declared_at(site.start)):
            if declared.initialiser and declared.initialiser.text[0] == "(" and declared.type.name.isupper():
                continue  # more likely a call, after a macro that has no semicolon
            kind = "type" if declared.kind in _TYPES else "function" if declared.kind is Entity.FUNCTION else "variable"
            block, owner = _reach(declared)
            is_announced = declared.kind in (Entity.FUNCTION, Entity.RECORD, Entity.USING) and not declared.body
            if not is_announced or (owner and declared.kind is Entity.FUNCTION):
                found.append(
                    Declaration(site.name, kind, unit.path, site.start, unit.locate(site.start)[0], block, owner)
                )
    return found


def could_be_declared(unit: CUnit, site: Site) -> bool:
    """The quick test that turns away nearly every use, before a statement is read."""
    code = unit.code
    if not _AFTER_NAME.match(code, site.end):
        return False
    end = lexer.skip_space_back(code, site.start)
    previous, following = code[end - 1 : end], lexer.character_after(code, site.end)
    if previous in ("}", "{", ","):
        return following in (";", "=", ",", "}", "[")
    if previous.isalnum() or previous == "_":
        return lexer.word_before(code, end) not in NEVER_DECLARING
    return previous in ("*", "&", ">")


def _reach(declared: Declared) -> tuple[Span | None, str]:
    """Where a local name is visible, or else the class or namespace that the name belongs to."""
    owner = declared.owner
    if owner and declared.parent is owner and owner.kind is not Entity.ENUM:
        return owner.span, ""  # a parameter
    if owner and owner.kind is Entity.ENUM:
        return (None, owner.name) if owner.specifiers & {"class", "struct"} else _reach(owner)
    if owner and owner.kind is Entity.FUNCTION and declared.parent and declared.parent.parent:
        return declared.parent.parent.span, ""
    return None, owner.name if owner else ""


def is_in_reach(declaration: Declaration, unit: CUnit, site: Site) -> bool:
    """Whether a name means this declaration, given that the file sees the declaration's file."""
    if declaration.block:
        return declaration.path == unit.path and declaration.offset <= site.start < declaration.block.end
    if not declaration.owner:
        return True
    if qualifiers := lexer.qualifiers_before(unit.code, site.start)[0]:
        return qualifiers[-1] == declaration.owner
    if declaration.owner not in unit.words:
        return False
    around = syntax_of(unit).path_to(site.start)
    return declaration.owner in unit.derived(_used_namespaces) or any(
        declaration.owner in _opened_by(each) for each in around
    )


def _used_namespaces(unit: CUnit) -> set[str]:
    return words_in(" ".join(re.findall(r"using\s+namespace\s+([\w:]+)", unit.code)))


def _opened_by(node: Node) -> tuple[str, ...]:
    """The types and namespaces whose members are in reach in a node: those that it opens, extends or qualifies."""
    if not isinstance(node, Declared):
        return ()
    own = (node.name,) if node.kind in _TYPES else ()
    return (*own, *node.qualifiers, *(base.name for base in node.bases))
