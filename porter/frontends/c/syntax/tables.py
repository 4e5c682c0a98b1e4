"""What each block declares. Only the statements that mention a name are read to find it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from porter.frontends.c.conditions import condition_of
from porter.frontends.c.preprocessor import Branch
from porter.frontends.c.syntax.nodes import Declared, Entity, Form, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import words_in

_Item = TypeVar("_Item")
Path = tuple[str, ...]  # of a namespace; empty for the global one


class Table:
    def __init__(self, unit: CUnit, block: Statement) -> None:
        self._unit = unit
        self._mentions: dict[str, list[Statement]] = {}
        self._named: dict[str, list[Declared]] = {}
        for statement in block.statements:
            for word in words_in(_declaring_part(statement)) if statement.kind is Form.SIMPLE else ():
                self._mentions.setdefault(word, []).append(statement)

    def named(self, name: str) -> list[Declared]:
        """In order, less what stands under `#if 0` or the build never sees."""
        if name not in self._named:
            word = "operator" if name.startswith("operator") and not name.isidentifier() else name
            found = (each for declared in self.mentioning(word) for each in introduced_by(declared))
            self._named[name] = [each for each in found if each.name == name and not self._is_switched_off(each)]
        return self._named[name]

    def mentioning(self, word: str) -> Iterator[Declared]:
        return (declared for statement in self._mentions.get(word, ()) for declared in statement.declared)

    def _is_switched_off(self, declared: Declared) -> bool:
        branches = branches_around(self._unit, declared.start).values()
        is_dead = any(condition_of(branch, self._unit.code) == "0" for branch in branches)
        return is_dead or self._unit.is_unseen(declared.start)


def _declaring_part(statement: Statement) -> str:
    """Its text, less the body of a function, class or namespace."""
    code = statement.code
    opening = code.find("{", statement.start, statement.end)
    head = code[statement.start : opening]
    if opening < 0 or "=" in head or "enum" in head or head.rstrip().endswith(("union", "struct")):
        return statement.text
    return head + code[max(code.rfind("}", opening, statement.end), opening) : statement.end]


def introduced_by(declared: Declared) -> Iterator[Declared]:
    """The names that a declaration brings into its own scope."""
    if declared.qualifiers or "friend" in declared.specifiers:
        return
    yield declared
    if declared.kind is Entity.ENUM and declared.specifiers.isdisjoint(("class", "struct")):
        yield from declared.members
    elif declared.kind is Entity.VARIABLE and not declared.name:
        yield from declared.children_of(Declared)
    elif (
        declared.kind is Entity.RECORD and not declared.name and declared.parent and len(declared.parent.children) == 1
    ):
        yield from (each for member in declared.members for each in introduced_by(member))


def table_of(unit: CUnit, block: Statement) -> Table:
    return unit.derived(Table, block)


def branches_around(unit: CUnit, offset: int) -> dict[int, Branch]:
    """The branches that hold an offset, by the starts of their conditionals."""
    return {each.span.start: branch for each in unit.nesting.around(offset) if (branch := each.branch_at(offset))}


def within_reach(unit: CUnit, offset: int, ordered: Sequence[_Item], start_of: Callable[[_Item], int]) -> list[_Item]:
    """Those that start by an offset, and in no other branch of a conditional around it."""
    kept: list[_Item] = []
    start = 0
    for conditional, branch in branches_around(unit, offset).items():
        kept += ordered[bisect_left(ordered, start, key=start_of) : bisect_left(ordered, conditional, key=start_of)]
        start = branch.body.start
    return [*kept, *ordered[bisect_left(ordered, start, key=start_of) : bisect_right(ordered, offset, key=start_of)]]


def is_there_with(unit: CUnit, one: int, other: int) -> bool:
    """Whether every build that sees the second offset sees the first."""
    return branches_around(unit, one).items() <= branches_around(unit, other).items()


def can_meet(unit: CUnit, one: int, other: int) -> bool:
    """False for two offsets in different branches of one conditional."""
    branches = branches_around(unit, one)
    return not branches or all(branches.get(key, each) is each for key, each in branches_around(unit, other).items())


def path_of(namespace: Declared) -> Path:
    """Unnamed and inline namespaces add nothing, since their members are found in the one around them."""
    path: Path = ()
    for each in (namespace, *namespace.ancestors()):
        if isinstance(each, Declared) and each.name and each.parent:
            is_inline = each.code.startswith("inline", each.parent.start)
            path = path if is_inline else (*each.qualifiers, each.name, *path)
    return path


def namespace_blocks(unit: CUnit) -> dict[Path, list[Statement]]:
    blocks: dict[Path, list[Statement]] = {}
    pending: list[tuple[Path, Statement]] = [((), syntax_of(unit).root)]
    for path, block in pending:
        blocks.setdefault(path, []).append(block)
        table = table_of(unit, block)
        inner = [*table.mentioning("namespace"), *(table.mentioning("extern") if '"C' in unit.text else ())]
        pending += [
            (path_of(each), each.body) for each in dict.fromkeys(inner) if each.kind is Entity.NAMESPACE and each.body
        ]
    return blocks
