"""The calls around OpenACC and OpenMP directives in C and C++.

A construct becomes the body of a `for` that runs once. So its end need not be touched, and each branch of an `#if`
can have calls of its own.
"""

from typing import NamedTuple

from porter.analysis.places import Place, Step
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.expression_types import subscripted
from porter.ir.findings import Edit, Rank
from porter.ir.program import UNKNOWN_TYPE, Literal, Name, Shape, Type
from porter.offload.directives.variables import Variable
from porter.trace.instrument.c_files import site_macro
from porter.trace.instrument.c_structs import fields_of, has_address
from porter.trace.instrument.constructs import Action, Construct
from porter.trace.instrument.directives import DirectiveProbes, Item, Use
from porter.trace.instrument.outputs import Region
from porter.trace.sites import EACH

_EACH = "porter_trace_each"


class Values(NamedTuple):
    arguments: str  # for the recording function
    guards: tuple[str, ...] = ()  # the pointers that are followed on the way
    structs: str = ""  # of the structs that each point to such values, if the arguments hold a subscript over those


class _Path(NamedTuple):
    text: str
    type: Type


class CDirectiveProbes(DirectiveProbes[Values]):
    def obstacle(self, construct: Construct) -> str:
        assert isinstance(self.reader.unit, CUnit)
        is_in_function = scopes_of(self.reader.unit).function_at(construct.directive.pragma.offset)
        return "" if is_in_function else "its function begins in another file"

    def parts_of(self, place: Place, offset: int) -> list[Place]:
        assert place.root.symbol
        path = _Path("", place.root.symbol.type)
        for step in place.steps:
            path = self._stepped(path, step)
        is_struct = path.type.shape is Shape.RECORD and not path.type.element
        return list(fields_of(place, path.type, offset, self.reader) if is_struct else ()) or [place]

    def written(self, place: Place, region: Region, construct: Construct) -> tuple[str, Values] | None:
        assert place.root.symbol
        if not has_address(place.root.symbol, self.reader):
            return None
        steps = list(place.steps)
        if casts := [number for number, step in enumerate(steps) if step.field == "?"]:
            del steps[casts[0] :]
        pointers = [number for number, step in enumerate(steps) if step.indirect]
        subscripts = [number for number, step in enumerate(steps) if not step.field]
        last = pointers[-1] if pointers else min([*subscripts, len(steps)])
        first = last
        while pointers and first and not steps[first - 1].field:
            first -= 1
        base, guards, count = _Path(place.root.name, place.root.symbol.type), [], ""
        for step in steps[:first]:
            subscript = _steady_text(step, region)
            if count and not step.field:
                return None
            if not (step.field or subscript):
                if not (table := self._extent(base, construct, is_subscripted=True)):
                    return None
                count, subscript = f"porter_trace_elements({table}, sizeof {base.text}[0])", _EACH
            if step.indirect:
                guards.append(base.text)
            base = self._stepped(base, step, subscript)
        element = base
        for step in steps[first : last + 1]:
            element = self._stepped(element, step)
        depth = sum(step.indirect for step in steps[first + 1 : last + 1])
        found = self._shape(element, steps[last + 1 :])
        extent = self._extent(base, construct, is_subscripted=first < len(steps))
        if not (found and extent):
            return None
        name = base.text.replace("[0].", "->").replace(f"[{_EACH}]", EACH)
        return name + found[0], Values(f"{extent}, {depth}, {found[1]}", tuple(guards), count)

    def _stepped(self, path: _Path, step: Step, subscript: str = "0") -> _Path:
        if not step.field:
            return _Path(f"{path.text}[{subscript}]", subscripted(path.type))
        member = self.reader.semantics.member(path.type, step.field)
        if member and not has_address(member, self.reader):
            return _Path("", Type(Shape.RECORD))  # which holds no numbers to record
        return _Path(f"{path.text}.{step.field}", member.type if member else UNKNOWN_TYPE)

    def _shape(self, element: _Path, steps: list[Step]) -> tuple[str, str] | None:
        """The fields that lead from an element to its numbers, and where those lie in it."""
        while steps and not steps[0].field:
            element, steps = self._stepped(element, steps[0]), steps[1:]
        run = element
        while steps and steps[0].field:
            run, steps = self._stepped(run, steps[0]), steps[1:]
        leaf = _leaf(run)
        if leaf is None or any(step.field for step in steps):
            return None
        if run is element:
            return "", f"porter_trace_shaped(sizeof {leaf}, 0, sizeof {leaf}, PORTER_TRACE_TYPE({leaf}))"
        offset = f"(const char *)&{run.text} - (const char *)&{element.text}"
        shape = f"porter_trace_shaped(sizeof {element.text}, {offset}, sizeof {run.text}, PORTER_TRACE_TYPE({leaf}))"
        return run.text.removeprefix(element.text), shape

    def _extent(self, base: _Path, construct: Construct, is_subscripted: bool) -> str | None:
        """The first value, what is known of the variable's bytes, and whether that is all of them."""
        text, shape = base.text, base.type.shape
        if shape is Shape.RECORD and base.type.element:
            return f"{text}.data(), porter_trace_span({text}.data(), {text}.size() * sizeof {text}[0]), 1"
        if not is_subscripted or (shape is Shape.ARRAY and base.type.extents[0]):
            return f"&{text}, porter_trace_span(&{text}, sizeof {text}), 1"
        if shape not in (Shape.POINTER, Shape.ARRAY):
            return None
        sections = (each for _, each in construct.directive.moves if each.base == text.replace("[0].", "->"))
        spans = (self._span(each, base.type) for each in sections)
        return f"{text}, {next(filter(None, spans), f'porter_trace_span({text}, 0)')}, 0"

    def listed(self, variable: Variable, offset: int) -> Values | None:
        symbol = self.reader.symbol_of(variable, offset)
        if not (symbol and has_address(symbol, self.reader)) or variable.text.lstrip("( ").startswith("*"):
            return None
        if any(each.second is not None for part in variable.parts[:-1] for each in part.subscripts):
            return None
        whole = _Path(variable.base, symbol.type)
        is_pointer = whole.type.shape is Shape.POINTER
        leaf = _leaf(self._stepped(whole, Step()) if is_pointer or variable.subscripts else whole)
        span = self._span(variable, symbol.type)
        if not span or not (leaf or variable.subscripts or is_pointer):
            return None
        return Values(f"{span}, {f'PORTER_TRACE_TYPE({leaf})' if leaf else 0}")

    def _span(self, variable: Variable, whole: Type) -> str | None:
        base, subscripts = variable.base, list(variable.subscripts)
        while len(subscripts) > 1 and subscripts[0].second is None:
            base, whole = f"{base}[{subscripts.pop(0).first}]", subscripted(whole)
        is_sized = whole.shape is Shape.SCALAR or (whole.shape is Shape.ARRAY and whole.extents[0])
        if not subscripts:
            if whole.shape is Shape.POINTER:
                return f"porter_trace_span({base}, 0)"
            return f"porter_trace_span(&{base}, sizeof {base})" if is_sized else None
        first, length = subscripts[0].first or "0", subscripts[0].second
        if length and whole.element and whole.element.spelling.removeprefix("const ") != "void":
            return f"porter_trace_span(&{base}[{first}], ({length}) * sizeof {base}[0])"
        if length == "" and is_sized:
            return f"porter_trace_span(&{base}[{first}], sizeof {base} - ({first}) * sizeof {base}[0])"
        return None

    def around_region(
        self, construct: Construct, site: int, items: list[Item[Values]], entry: int, held: list[Item[Values]]
    ) -> None:
        before, after = [_begin(site)], ["porter_trace_done(0)"]
        if records := _calls("written", items, construct.directive.condition):
            after.insert(0, f"porter_trace_finished() && ({', '.join(records)})")
        if held:
            before[:0] = [_begin(entry), *_calls("enters", held), "porter_trace_entered(1)"]
            after.insert(0, f"porter_trace_leaves({entry})")
        self._run_once(construct, site, before, after)

    def around_data(self, construct: Construct, entry: int, items: list[Item[Values]], leaving: int) -> None:
        before = [_begin(entry), *_calls("enters", items, construct.directive.condition)]
        self._run_once(
            construct, entry, before, [_begin(leaving), f"porter_trace_leaves({entry})", "porter_trace_done(0)"]
        )
        self._behind_directive(construct, "if (porter_trace_entered(1)) {} else")

    def around_transfer(self, construct: Construct, site: int, items: list[Item[Values]]) -> None:
        action, condition = construct.directive.action, construct.directive.condition
        before, after = [_begin(site)], ["porter_trace_done(0)"]
        if action is Action.ENTER:
            before, after = [*before, *_calls("enters", items, condition)], ["porter_trace_entered(0)"]
        elif action is Action.EXIT:
            after[:0] = _calls("exits", items, condition)
        else:
            after.insert(0, f"porter_trace_finished() && ({', '.join(_calls('updates', items, condition))})")
        self.probes.edits.append(Edit.insert(construct.start, f"{{ {_statements(before)}\n", Rank.OPENS_CONSTRUCT))
        self._behind_directive(construct, f"{_statements(after)} }}")

    def _run_once(self, construct: Construct, site: int, before: list[str], after: list[str]) -> None:
        once = f"porter_trace_once_{site}"
        first, last = (",\n       ".join(f"(void)({call})" for call in calls) for calls in (before, after))
        text = f"for (int {once} = ({first}, 1); {once}; {once} = 0,\n       {last})\n"
        self.probes.edits.append(Edit.insert(construct.start, text, Rank.OPENS_CONSTRUCT))

    def _behind_directive(self, construct: Construct, text: str) -> None:
        self.probes.edits.append(Edit.insert(construct.directive.pragma.span.end, f"{text}\n", Rank.CLOSES_CONSTRUCT))


def _leaf(path: _Path) -> str | None:
    """An expression for the first number of something, unless it is known to hold none."""
    text, kind = path
    while kind.shape is Shape.ARRAY:
        text, kind = f"{text}[0]", subscripted(kind)
    is_open = kind.shape is Shape.UNKNOWN and kind.spelling.removeprefix("const ") != "void"
    return text if kind.shape is Shape.SCALAR or is_open else None


def _steady_text(step: Step, region: Region) -> str:
    if isinstance(step.subscript, Literal):
        return step.subscript.text
    return step.subscript.name if isinstance(step.subscript, Name) and region.is_steady(step.subscript.name) else ""


def _begin(site: int) -> str:
    return f"porter_trace_begin({site_macro(site)})"


def _statements(calls: list[str]) -> str:
    return " ".join(f"(void)({call});" for call in calls)


def _calls(function: str, items: list[Item[Values]], condition: str = "") -> list[str]:
    """Where `condition` is false, a region runs on the host, and a data directive does nothing."""
    calls = []
    for index, item in enumerate(items):
        use, guards = f"PORTER_TRACE_{item.use.name}", list(item.data.guards)
        if condition and function == "written":
            use = f"({condition}) ? {use} : PORTER_TRACE_{Use.WRITES_HOST.name}"
        elif condition:
            guards.insert(0, f"({condition})")
        call = f"porter_trace_{function}({use}, {index}, {item.data.arguments})"
        if item.data.structs:
            loop = f"for (porter_trace_word {_EACH} = 0; {_EACH} < {item.data.structs}; {_EACH}++)"
            call = f"__extension__ ({{ {loop} {call}; 0; }})"
        calls.append(" && ".join([*guards, call]))
    return calls
