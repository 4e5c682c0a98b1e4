"""Follows a pointer back to all the allocations that it may come from."""

from collections.abc import Callable
from typing import NamedTuple

from porter.analysis.device.calls import CallGraph
from porter.analysis.device.linkage import Place, place_of
from porter.analysis.device.values import given_to, results_of
from porter.analysis.device.variables import Change
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Op
from porter.frontends.c.syntax.tree import unit_of
from porter.vendors.call_graph import call_graph_of
from porter.vendors.project import Project

from ._allocators import HOST_VISIBLE, ON_DEVICE
from ._memory_kinds import Choice, choice_around, has_default_kind

_MOST_STEPS = 5000
_NULL = ("0", "nullptr", "NULL")
_PASS_POINTERS_ON = ("raw_pointer_cast", "__builtin_assume_aligned", "porter_on_device", "move")
_COPIES = ("memcpy", "Memcpy")


class Doubt(NamedTuple):
    is_certain: bool  # whether this is an allocation that the host can see, or only a place where the trail ends
    path: str
    offset: int
    line: int

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}"
        return (
            f"the memory may be managed or pinned ({place})"
            if self.is_certain
            else f"porter loses track of the pointer at {place}"
        )


class Memory(NamedTuple):
    doubts: list[Doubt]  # the certain ones first
    is_global: bool  # False if it is all `__shared__`


def memory_of(project: Project, pointer: Expression) -> Memory:
    trail = _Trail(call_graph_of(project), project.shared(_Settled))
    return trail.followed_from([pointer])


class _Settled:
    """What earlier trails have found."""

    def __init__(self, project: Project) -> None:
        self.variables: set[Place] = set()  # known to point to the GPU's global memory only
        self.methods: dict[Place, tuple[Memory, set[Choice], bool]] = {}


class _Trail:
    """Every object's member of one name counts as one variable, and the order of statements is not looked at."""

    def __init__(self, graph: CallGraph, settled: "_Settled", in_method: bool = False) -> None:
        self._graph = graph
        self._settled = settled
        self._in_method = in_method
        self._pending: list[tuple[Callable[[Expression], None], Expression]] = []
        self._seen: set[Place] = set()
        self._doubts: set[Doubt] = set()
        self._is_global = False
        self._is_shared = False
        self.choices: set[Choice] = set()  # what an object must not have asked for, if this is the trail of a method
        self.crosses_objects = False  # whether one object may take over the memory of another

    def followed_from(self, pointers: list[Expression]) -> Memory:
        self._pending += [(self._pointer, each) for each in pointers]
        for step, (follow, expression) in enumerate(self._pending):
            if step > _MOST_STEPS:
                self._doubt(expression)
                break
            follow(expression.uncast)
        if not self._doubts and not self.choices and self._is_global and not self._is_shared:
            self._settled.variables |= self._seen
        return Memory(sorted(self._doubts, key=lambda each: (not each.is_certain, each)), self._is_global)

    def _doubt(self, node: Node, is_certain: bool = False) -> None:
        path, offset = place_of(node)
        self._doubts.add(Doubt(is_certain, path, offset, unit_of(node).locate(offset)[0]))

    def _pointer(self, pointer: Expression) -> None:
        kind, operands = pointer.kind, pointer.operands
        if pointer.text in _NULL:
            return
        if kind is Op.PREFIX and pointer.operator == "&":
            self._pending.append((self._object, operands[0]))
        elif kind is Op.BINARY and pointer.operator in ("+", "-"):
            self._pending.append((self._pointer, operands[1] if self._is_offset(operands[0].bare) else operands[0]))
        elif kind in (Op.CONDITIONAL, Op.LIST):
            self._pending += [(self._pointer, each) for each in operands[kind is Op.CONDITIONAL :]]
        elif kind is Op.ASSIGNMENT or pointer.operator in ("++", "--"):
            self._pending.append((self._pointer, operands[0]))
        elif kind is Op.CALL:
            self._result(pointer, self._pointer)
        elif kind in (Op.NAME, Op.MEMBER, Op.INDEX):
            self._named_pointer(pointer)
        else:
            self._doubt(pointer)

    def _is_offset(self, operand: Expression) -> bool:
        """Whether the left of a sum is a number. Any other that is no pointer leads to a doubt."""
        if operand.kind not in (Op.NAME, Op.LITERAL, Op.MEMBER):
            return operand.kind is Op.BINARY and (
                operand.operator not in "+-" or all(map(self._is_offset, operand.operands))
            )
        return any(each.is_number for each in self._graph.types_at(operand).possible(operand))

    def _named_pointer(self, pointer: Expression) -> None:
        """A variable or member, or an element or row of one that is an array."""
        name, subscripts = pointer, 0
        while name.kind is Op.INDEX:
            name, subscripts = name.operands[0].bare, subscripts + 1
        variables = self._graph.meanings(name) if name.kind in (Op.NAME, Op.MEMBER) else []
        self.crosses_objects |= name.kind is Op.MEMBER and name.operands[0].text != "this"
        if not variables:
            self._result(pointer, self._pointer)
        for variable in variables:
            if subscripts > len(variable.extents) or variable.kind is Entity.FUNCTION:
                self._doubt(pointer)
            elif subscripts < len(variable.extents) and variable.kind is Entity.VARIABLE:
                self._pending.append((self._object, name))
            elif _is_device_vector(variable):
                self._is_global = True
            elif self._holds_plain_pointers(variable) and not (
                subscripts and variable.kind is Entity.PARAMETER and variable.type.pointers
            ):
                self._variable(variable, self._pointer)
            else:
                self._doubt(pointer)

    def _holds_plain_pointers(self, variable: Declared) -> bool:
        """The host sets a pointer in the GPU's memory by copying bytes, and a class may convert to anything."""
        if self._graph.has_specifier(variable, "__device__", "__constant__") or "union" in getattr(
            variable.owner, "specifiers", ()
        ):
            return False
        if variable.type.pointers or variable.kind is Entity.MACRO_PARAMETER:
            return True
        return not any(each.record and not each.depth for each in self._graph.types_at(variable).possible(variable))

    def _object(self, target: Expression) -> None:
        """Where the thing lies that an expression names."""
        kind, operands = target.kind, target.operands
        if kind is Op.INDEX or target.operator in ("->", "*"):
            self._pending.append((self._pointer, operands[0]))
        elif kind is Op.MEMBER and not any(each.type.is_reference for each in self._graph.meanings(target)):
            self._pending.append((self._object, operands[0]))
        elif kind is Op.NAME and (variables := self._graph.meanings(target)):
            for variable in variables:
                self._storage(variable)
        else:
            self._result(target, self._object)

    def _storage(self, variable: Declared) -> None:
        if self._graph.has_specifier(variable, "__managed__"):
            self._doubt(variable, is_certain=True)
        elif self._graph.has_specifier(variable, "__shared__"):
            self._is_shared = True
        elif self._graph.has_specifier(variable, "__device__"):
            self._is_global = True
        elif variable.type.is_reference or variable.kind is Entity.MACRO_PARAMETER:
            self._variable(variable, self._object)
        else:
            self._doubt(variable)

    def _variable(self, variable: Declared, follow: Callable[[Expression], None]) -> None:
        path, offset = place_of(variable)
        key = (f"{path}\0{variable.name}\0{follow.__name__}", offset)  # a macro's parameters share one offset
        if key in self._settled.variables:
            self._is_global = True
        elif key not in self._seen:
            self._seen.add(key)
            given = list(given_to(self._graph, variable, is_changed=follow == self._pointer))
            if not given:
                self._doubt(variable)
            for each in given:
                if isinstance(each, Change):
                    self._change(each)
                else:
                    self._pending.append((follow, each))

    def _change(self, change: Change) -> None:
        place = change.place
        call = place.argument_of if isinstance(place, Expression) and change.is_address else None
        if not call:
            is_moved_along = isinstance(place, Expression) and not change.is_address and place.is_written
            if not is_moved_along:
                self._doubt(place)
            return
        name = self._graph.types_at(call).names.expanded(call.name)
        is_first = call.arguments[0].bare is place
        if name == call.name and self._graph.callees(call):
            self._doubt(place)
        elif is_first and name in ON_DEVICE:
            self._is_global = True
        elif is_first and name in HOST_VISIBLE:
            if choice := self._in_method and choice_around(self._graph, call):
                self.choices.add(choice)
            else:
                self._doubt(call, is_certain=True)
        elif is_first or not any(each in name for each in _COPIES):
            self._doubt(place)

    def _result(self, use: Expression, follow: Callable[[Expression], None]) -> None:
        """Of a call, or of a macro without parameters."""
        callee = use.operands[0].bare if use.kind is Op.CALL else use
        results = results_of(self._graph, use)
        if results is None and use.kind is Op.CALL and use.name in _PASS_POINTERS_ON and use.arguments:
            self._pending.append((follow, use.arguments[0]))
        elif results is None and callee.kind is Op.MEMBER and self._is_data_of_device_vector(callee):
            self._is_global = True
        elif results is None:
            self._doubt(use)
        elif callee.kind is Op.MEMBER and follow == self._pointer and not self._in_method:
            self._method_results(results, callee.operands[0])
        elif place_of(use) not in self._seen:
            self._seen.add(place_of(use))
            self._pending += [(follow, each) for each in results]

    def _is_data_of_device_vector(self, method: Expression) -> bool:
        owner = method.operands[0].bare
        if method.name == "get" and owner.kind is Op.CALL and owner.operands[0].kind is Op.MEMBER:
            return self._is_data_of_device_vector(owner.operands[0])
        variables = self._graph.meanings(owner) if owner.kind in (Op.NAME, Op.MEMBER) else []
        return method.name == "data" and bool(variables) and all(map(_is_device_vector, variables))

    def _method_results(self, results: list[Expression], owner: Expression) -> None:
        """A class may allocate either kind of memory, as each object is told to."""
        key = place_of(results[0])
        if key not in self._settled.methods:
            trail = _Trail(self._graph, self._settled, in_method=True)
            self._settled.methods[key] = trail.followed_from(results), trail.choices, trail.crosses_objects
        memory, choices, crosses_objects = self._settled.methods[key]
        self._doubts.update(memory.doubts)
        self._is_global |= memory.is_global
        for choice in choices:
            if crosses_objects or not has_default_kind(self._graph, owner, choice):
                self._doubts.add(Doubt(True, *choice.allocation, choice.line))


def _is_device_vector(variable: Declared) -> bool:
    """Thrust's, with its own allocator."""
    written = variable.type
    return written.name == "device_vector" and len(written.arguments) == 1 and not written.pointers
