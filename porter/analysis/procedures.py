"""What holds throughout the procedure around a loop."""

from functools import cached_property

from porter.analysis.library import ALLOCATORS_BY_ADDRESS
from porter.analysis.memory import remembered
from porter.analysis.places import Key, key_of, place_of
from porter.analysis.rewriting import is_integer, is_plain, rewritten
from porter.analysis.usage import Usage, usage_of
from porter.ir.program import (
    Assignment,
    Call,
    Declare,
    Evaluate,
    Expression,
    Jump,
    Label,
    Literal,
    Name,
    Opaque,
    Operation,
    Semantics,
    Shape,
    Statement,
    Storage,
    Symbol,
    walk,
)
from porter.ir.source import Span

LARGEST_VALUE = 200  # nodes in an expression that is put in place of a variable


class Enclosing:
    def __init__(self, span: Span | None, semantics: Semantics) -> None:
        self.span = span
        self.semantics = semantics
        self.body = semantics.statements_in(span) if span else ()
        self.is_read_from: dict[tuple[Key, int, bool], bool | None] = {}  # what searches for liveness have found

    def usage(self, statement: Statement) -> Usage:
        return usage_of([statement], self.semantics)

    def named_in(self, statement: Statement) -> set[Key] | None:
        """None if it jumps, or calls a procedure that may be an internal one and so share variables."""
        return remembered(self.semantics, ("named", id(statement)), lambda: (statement, self._named_in(statement)))[1]

    def _named_in(self, statement: Statement) -> set[Key] | None:
        found = set()
        for node in walk(statement):
            callee = node.symbol if isinstance(node, Call) else None
            if isinstance(node, Jump | Declare) or (callee and "internal" in callee.attributes):
                return None
            if isinstance(node, Name):
                found.add(key_of(node))
        return found

    @cached_property
    def nodes(self) -> list[object]:
        return list(walk(*self.body))

    @cached_property
    def labels(self) -> list[Label]:
        return [node for node in self.nodes if isinstance(node, Label)]

    @cached_property
    def escaped(self) -> set[Key]:
        """The variables that may also be reached by another name: through a pointer, a reference or a lambda."""
        taken: list[Expression] = []
        harmless: set[int] = set()
        for node in self.nodes:
            match node:
                case Call(_, name, (first, *_)) if name in ALLOCATORS_BY_ADDRESS:
                    harmless.update(map(id, walk(first)))
                case Operation(_, "&", (operand,)) if id(node) not in harmless:
                    taken.append(operand)
                case Declare(_, symbol, Expression() as value) if "reference" in symbol.attributes:
                    taken.append(value)
                case Declare(value=Opaque(_, names)):
                    taken += names
        return {key_of(place.root) for place in map(place_of, taken) if place and place.is_direct}

    def owns(self, symbol: Symbol | None) -> bool:
        """Whether a variable ends with the procedure."""
        if symbol is None or symbol.attributes & {"reference", "result", "pointer", "overlaid", "volatile"}:
            return False
        if symbol.storage is not Storage.LOCAL and "value" not in symbol.attributes:
            return False
        return self.span is not None and self.semantics.procedure_at(symbol.offset) in (None, self.span)

    @cached_property
    def fixed_values(self) -> dict[Key, Expression]:
        """The integers that are set once, such as `stride = n + 2`, in terms of what never changes."""
        writes: dict[Key, int] = {}
        for statement in self.body:
            for touch in self.usage(statement).touches:
                if touch.mode.writes and touch.place.is_direct:
                    writes[key_of(touch.place.root)] = writes.get(key_of(touch.place.root), 0) + 1
        values: dict[Key, Expression] = {}
        settled: set[Key] = set()

        def is_settled(name: Name) -> bool:
            symbol = name.symbol
            if symbol is None or symbol.storage is Storage.CONSTANT or key_of(name) in settled:
                return True
            is_parameter = symbol.storage is Storage.PARAMETER and bool(symbol.attributes & {"value", "intent_in"})
            is_unchanged = key_of(name) not in writes and key_of(name) not in self.escaped
            return symbol.type.shape is Shape.SCALAR and is_unchanged and (is_parameter or "const" in symbol.attributes)

        for statement in self.body if not any(isinstance(each, Label) for each in self.body) else ():
            match statement:
                case Declare(_, symbol, Expression() as value) if key_of(symbol) not in writes:
                    pass
                case Evaluate(_, Assignment(_, Name(symbol=Symbol() as symbol), "", value)):
                    if (
                        writes.get(key_of(symbol)) != 1
                        or symbol.storage is not Storage.LOCAL
                        or self._starts_set(symbol)
                    ):
                        continue
                case _:
                    continue
            if holds_index(symbol) and self.owns(symbol) and key_of(symbol) not in self.escaped:
                parts = list(walk(value))
                is_arithmetic = all(isinstance(part, Name | Literal | Operation) for part in parts)
                if is_arithmetic and is_integer(value) and all(is_settled(p) for p in parts if isinstance(p, Name)):
                    value = rewritten(
                        value, lambda part: values.get(key_of(part), part) if isinstance(part, Name) else part
                    )
                    if is_plain(value) and len(list(walk(value))) < LARGEST_VALUE:
                        values[key_of(symbol)] = value
                settled.add(key_of(symbol))
        return values

    def _starts_set(self, symbol: Symbol) -> bool:
        return any(isinstance(node, Declare) and node.symbol == symbol and node.value for node in self.nodes)


def holds_index(symbol: Symbol) -> bool:
    """Whether a variable can take any subscript unchanged."""
    return (symbol.type.base == "integer" and symbol.type.size not in (1, 2)) or symbol.type.shape is Shape.UNKNOWN


def enclosing(offset: int, semantics: Semantics) -> Enclosing:
    span = semantics.procedure_at(offset)
    return remembered(semantics, ("enclosing", span), lambda: Enclosing(span, semantics))
