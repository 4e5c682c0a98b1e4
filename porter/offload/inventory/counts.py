"""OpenACC's reference counts at a place, found by running the program's directives, calls and swaps on paper."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from porter.ir.program import Branch, Jump, Literal, Loop, Statement, walk
from porter.ir.source import words_in
from porter.offload.directives.variables import Variable
from porter.offload.inventory import references
from porter.offload.inventory.aliases import Alias, Hold, aliases_of, in_callers, path_of
from porter.offload.inventory.conditions import has_same_outcome
from porter.offload.inventory.controls import controls_around
from porter.offload.inventory.history import Event, History, Name, name_of, partners_of
from porter.offload.inventory.order import GO_TO, Place
from porter.offload.inventory.pieces import Piece, piece_of
from porter.offload.inventory.program import Move, Program
from porter.offload.inventory.references import MANY, UNKNOWN, Memories, Memory, State, States, named
from porter.offload.reading.base import PointerAssignment, Reader

_Seen = dict[int, Memories]  # before the events at each offset


class _Step(NamedTuple):
    event: Event
    controls: tuple[Statement, ...]  # the loops and branches around it, outermost first


class Question(NamedTuple):
    """About the data just before the alias's place, whenever the condition holds."""

    alias: Alias
    condition: str = ""
    piece: Piece = Piece()

    def implies_condition_of(self, move: Move) -> bool:
        """Whether the move has the same test, with the same outcome."""
        places = Place(move.path, move.offset), Place(self.alias.reader.unit.path, self.alias.offset)
        project = self.alias.reader.project
        return move.condition == self.condition and project.shared(has_same_outcome, self.condition, *places)

    def is_of_move(self, program: Program) -> bool:
        """Whether an `enter data` or an `exit data` asks."""
        return any(
            (each.path, each.offset) == (self.alias.reader.unit.path, self.alias.offset) for each in program.moves
        )


def question_about(variable: Variable, offset: int, condition: str, reader: Reader) -> Question:
    alias = Alias(reader, offset, path_of(variable, reader))
    return Question(alias, condition, piece_of(variable, alias))


def states_at(question: Question, program: Program) -> States:
    """Those that the data may be in."""
    return _simulated(question, History(question.alias, program), program)


class Outlook(NamedTuple):
    likely: States  # if every test around a directive holds, every loop runs, and one over objects comes to each once
    possible: States  # however they turn out
    has_one_entry: bool  # whether no two directives may map the data; False if that is not known


def outlook_at(question: Question, program: Program, uncalled: State) -> Outlook:
    """In a procedure that has no caller, the data is taken to start in the state `uncalled`."""
    history = History(question.alias, program)
    if history.is_too_long:
        return Outlook(UNKNOWN, UNKNOWN, has_one_entry=False)
    likely = _simulated(question, history, program, uncalled, takes_branches=True)
    paths = {each.path for each in aliases_of(question.alias)}
    entries = (place for _, place in history.entries() if any(each.path in paths for each in aliases_of(place)))
    has_one_entry = len({(each.reader.unit.path, each.offset) for each in entries}) <= 1
    if has_one_entry and (history.has_shifted_names or question.piece.owners) and question.is_of_move(program):
        return Outlook(likely, likely, has_one_entry)  # by name, the counts of all the objects would add up
    return Outlook(likely, _simulated(question, history, program, uncalled), has_one_entry)


def _simulated(
    question: Question, history: History, program: Program, uncalled: State | None = None, takes_branches: bool = False
) -> States:
    if history.is_too_long:
        return UNKNOWN
    return _Simulation(history, question, uncalled, takes_branches, program).before(question.alias)


def was_ever_present(alias: Alias, program: Program) -> bool:
    """Whether a data directive may have put the data on the device at any time before the alias's place."""
    states = _simulated(Question(alias), History(alias, program, keeps_all=True), program, State(), takes_branches=True)
    return any(each.is_present for each in states)


class _Simulation:
    def __init__(
        self, history: History, question: Question, uncalled: State | None, takes_branches: bool, program: Program
    ) -> None:
        self._history = history
        self._uncalled = uncalled
        self._takes_branches = takes_branches
        self._question = question
        self._picking = history.picking | words_in(" ".join(question.piece.owners))
        self._steps: dict[Name, list[_Step]] = {}
        self._on_entry: dict[Name, States] = {}
        self._after: dict[tuple[Name, State], set[tuple[Memory, bool]]] = {}
        self._running: set[Name] = set()
        # Where entries may be out of sight, only the least count can be proven.
        self._misses_entries = any(each.is_untraceable for each in program.moves) and not uncalled
        self._misses_entries |= any(map(self._changes_count_unseen, history.places))
        self._after.clear()

    def _changes_count_unseen(self, name: Name) -> bool:
        place, state = self._history.places[name], State(entered=1)
        return place.is_passed_unseen and any(left.state != state for left, _ in self._called(name, state))

    def before(self, alias: Alias) -> States:
        name = name_of(alias)
        if name not in self._history.places:
            return UNKNOWN
        partners = partners_of(alias)
        memories = _union(named(each.path, self._states_on_entry(each)) for each in partners)
        asking = _Step(Event(alias.offset, alias.path, None), controls_around(alias.offset, alias.reader))
        seen: _Seen = {}
        self._run(name, sorted([asking, *self._steps_of(name)], key=_offset_of), memories, seen)
        states = frozenset(each.state_at(alias.offset) for each in seen[alias.offset] if alias.path in each.names)
        return states or UNKNOWN

    def _states_on_entry(self, alias: Alias) -> States:
        name = name_of(alias)
        if name not in self._on_entry:
            self._on_entry[name] = UNKNOWN  # also the answer for a procedure that calls itself
            if not alias.is_passed_unseen:
                callers = (self.before(each) for each in in_callers(alias, through_globals=True))
                self._on_entry[name] = frozenset().union(*callers) or frozenset(self._without_caller(alias))
        return self._on_entry[name]

    def _without_caller(self, alias: Alias) -> set[State]:
        procedure = alias.reader.heading_at(alias.offset)
        if alias.is_local or not procedure or procedure.is_private:  # as a main program is
            return self._unentered(State())
        return {self._uncalled} if self._uncalled else State().with_any_count()

    def _unentered(self, state: State) -> set[State]:
        return state.with_any_count() if self._misses_entries else {state._replace(entered=0)}

    def _steps_of(self, name: Name) -> list[_Step]:
        """For their controls the procedure must be parsed. Most procedures are never asked about."""
        if name not in self._steps:
            reader = self._history.places[name].reader
            steps = (_Step(each, controls_around(each.offset, reader)) for each in self._history.events_of(name))
            self._steps[name] = sorted(steps, key=_offset_of)
        return self._steps[name]

    def _called(self, name: Name, state: State) -> set[tuple[Memory, bool]]:
        """What a call leaves, each with whether the caller's name for the data leads to it."""
        asked = Memory(frozenset({name.path}), state, is_asked_about=True)
        if name in self._running or name not in self._history.places:
            return {(asked._replace(state=each), True) for each in state.with_any_count()}
        if (name, state) not in self._after:
            place, *partners = partners_of(self._history.places[name])
            others = _union(named(each.path, [State()] if each.is_local else UNKNOWN) for each in partners)
            self._running.add(name)
            after = self._run(name, self._steps_of(name), others | {asked}, {})
            self._running.remove(name)
            is_copy = place.reader.passes_copies and place.is_parameter and len(name.path) == 1
            self._after[name, state] = {
                (each, each.is_asked_about if is_copy else name.path in each.names) for each in after
            }
        return self._after[name, state]

    def _run(self, name: Name, steps: list[_Step], memories: Memories, seen: _Seen) -> Memories:
        """Through one procedure."""
        reader = self._history.places[name].reader
        code = reader.unit.code[name.procedure.start : steps[-1].event.offset if steps else 0]
        after = self._sequence(steps, 0, memories, seen, reader)
        if self._takes_branches:
            return after
        if GO_TO.search(code):
            after = self._in_any_order(steps, after | memories, seen, reader)
        return _union([after, *seen.values()]) if re.search(r"\breturn\b", code) else after

    def _in_any_order(self, steps: list[_Step], memories: Memories, seen: _Seen, reader: Reader) -> Memories:
        while not (after := _union(self._step(each.event, memories, reader) for each in steps)) <= memories:
            memories |= after
        seen.update((each.event.offset, memories) for each in steps)
        return memories

    def _sequence(self, steps: list[_Step], depth: int, memories: Memories, seen: _Seen, reader: Reader) -> Memories:
        for _, grouped in groupby(steps, key=lambda step: [each.span for each in step.controls[depth : depth + 1]]):
            group = list(grouped)
            if len(group[0].controls) > depth:
                memories = self._controlled(group, depth, memories, seen, reader)
                continue
            for offset, together in groupby(group, key=_offset_of):
                seen[offset] = seen.get(offset, frozenset()) | memories
                for step in together:
                    memories = self._step(step.event, memories, reader)
        return memories

    def _controlled(self, steps: list[_Step], depth: int, memories: Memories, seen: _Seen, reader: Reader) -> Memories:
        control = steps[0].controls[depth]

        def through(part: list[_Step], before: Memories) -> Memories:
            return self._sequence(part, depth + 1, before, seen, reader)

        if isinstance(control, Branch):
            if self._takes_branches and not control.exhaustive:
                return through(steps, memories)
            # A directive between two arms may belong to either, so there each event may be skipped.
            parts = [steps] if len(control.arms) == 1 else [list(own) for _, own in groupby(steps, _offset_of)]
            for part in parts:
                memories |= through(part, memories)
            return memories
        is_cut_short = not self._takes_branches and any(map(_ends_an_iteration, walk(control)))
        trips = None if is_cut_short else _trips_of(control)
        if self._takes_branches and isinstance(control, Loop) and control.index.name in self._picking:
            trips = 1
        for _ in range(min(trips, MANY) if trips is not None else int(self._takes_branches)):
            memories = through(steps, memories)
        while trips is None or trips > MANY or trips == 0:
            after = through(steps, memories)
            if is_cut_short:
                after = _union([after, *(seen[_offset_of(each)] for each in steps)])
            if after <= memories:
                break
            memories |= after
        return memories

    def _step(self, event: Event, memories: Memories, reader: Reader) -> Memories:
        path, what = event.path, event.what
        if isinstance(what, Hold | Move):
            counts = self._counts(what.variable, Alias(reader, event.offset, path))
            if counts is False:
                return memories
            after = self._after_directive(event, memories)
            return after if counts or self._takes_branches else after | memories
        if isinstance(what, PointerAssignment):
            pointer = path_of(what.pointer, reader)
            if what.target and what.is_certain:
                target = (*path_of(what.target, reader), *path[len(pointer) :])
                after = references.after_assignment(memories, path, target)
                return after if any(path in each.names for each in after) else after | named(path, UNKNOWN)
            after = references.after_assignment(memories, path, None)
            if what.is_certain:
                return after | named(path, self._unentered(State()))
            return _union([memories, after, named(path, UNKNOWN)])
        return self._after_directive(event, memories)

    def _counts(self, variable: Variable, place: Alias) -> bool | None:
        """Whether a directive names the piece that is asked about. None if it may."""
        is_own = not self._running and name_of(place) == name_of(self._question.alias)
        if self._history.has_shifted_names and not is_own:
            return None
        asked = self._question.piece
        if asked.is_whole and not any(part.subscripts for part in variable.parts[:-1]):
            return True
        other = piece_of(variable, place)
        if asked.is_apart_from(other):
            covering = (each for each in self._mapped if not (each.is_apart_from(asked) or each.is_apart_from(other)))
            return None if asked.owners == other.owners and any(covering) else False
        return True if asked.surely_meets(other) else None

    @cached_property
    def _mapped(self) -> set[Piece]:
        """All that may be mapped of the data, at any time."""
        if self._history.has_shifted_names or self._misses_entries:
            return {Piece()}
        return {piece_of(*each) for each in self._history.entries()}

    def _after_directive(self, event: Event, memories: Memories) -> Memories:
        """Or after a call."""
        if isinstance(event.what, Hold):
            return references.after_hold(memories, event.path, event.what.extent)
        own = frozenset(each for each in memories if event.path in each.names)
        changed = (after for each in own for after in self._changed(each, event))
        return (memories - own) | references.without_lost(changed)

    def _changed(self, memory: Memory, event: Event) -> Iterator[Memory]:
        state, what = memory.state, event.what
        if isinstance(what, Name):
            yield from references.after_call(memory, event.path, self._called(what, state))
        elif isinstance(what, Move):
            after = state.after_entry() if what.is_entry else state.after_exit()
            after = self._unentered(state) if what.finalizes else after
            is_due = not what.condition or _tests_that_it_exists(what) or self._question.implies_condition_of(what)
            is_sure = is_due and not what.variable.is_one_of_many
            if not is_sure and not self._takes_branches:
                after.add(state)
            yield from (memory._replace(state=each) for each in after)
        else:
            yield memory  # the place that is asked about


def _tests_that_it_exists(move: Move) -> bool:
    test, name = ("".join(each.lower().split()) for each in (move.condition, move.variable.base))
    return test in (f"allocated({name})", f"associated({name})")


def _offset_of(step: _Step) -> int:
    return step.event.offset


def _trips_of(loop: Statement) -> int | None:
    match loop:
        case Loop(first=Literal(integer=int(first)), limit=Literal(integer=int(limit)), step=None):
            return max(limit - first + loop.inclusive, 0)
    return None


def _ends_an_iteration(node: object) -> bool:
    return isinstance(node, Jump) and node.kind in ("break", "continue")


def _union(sets: Iterable[Memories]) -> Memories:
    return frozenset().union(*sets)
