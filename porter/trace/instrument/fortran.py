"""The calls around OpenACC, OpenMP and CUDA Fortran's launches and transfers in a Fortran file."""

import re
import zlib
from collections.abc import Iterator

from porter.analysis.places import Place
from porter.frontends.fortran.placement import use_point
from porter.frontends.fortran.pragmas import FortranPragmas
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Edit, Rank
from porter.ir.pragmas import Kind, Line
from porter.offload.directives.variables import Variable
from porter.offload.reading.base import Reader
from porter.trace.instrument.constructs import Action, Construct
from porter.trace.instrument.directives import DirectiveProbes, Item, Use
from porter.trace.instrument.fortran_module import ModuleNeeds, module_text
from porter.trace.instrument.fortran_values import INTRINSICS, Each, Values, host_copy, values_listed, values_written
from porter.trace.instrument.outputs import Region
from porter.trace.instrument.probes import Probes
from porter.vendors.project import Project

_DONE = "call porter_trace_done(0)"
_SYNCHRONISE = "porter_trace_synchronize"


class FortranProbes(DirectiveProbes[Values]):
    def __init__(self, reader: Reader, probes: Probes) -> None:
        super().__init__(reader, probes)
        assert isinstance(reader.unit, FortranUnit)
        self.unit = reader.unit
        self.pragmas = self.unit.derived(FortranPragmas)
        self._module = f"porter_trace_{zlib.crc32(probes.path.encode(errors='replace')):08x}"
        self._bases: set[str] = set()

    def add_module(self, requires: list[str]) -> None:
        needs = ModuleNeeds(self._module, self.probes.sites, self.models, self._bases, requires)
        self.probes.edits.append(Edit.insert(self.unit.start, module_text(self.unit, needs), -Rank.NEXT_TO_STATEMENT))

    def obstacle(self, construct: Construct) -> str:
        return self.obstacle_at(construct.directive.pragma.offset)

    def obstacle_at(self, offset: int) -> str:
        if self.unit.path in self.reader.project.shared(_included_files):
            return "its file is included in another"
        words = re.findall(r"\w+", scopes_of(self.unit).at(offset).program_unit.prefix)
        if {"pure", "elemental"} & set(words) and "impure" not in words:
            return "its procedure is pure"
        return "it is made on the device" if {"global", "device"} & set(words) else ""

    def written(self, place: Place, region: Region, construct: Construct) -> tuple[str, Values] | None:
        return values_written(place, region, self.reader)

    def listed(self, variable: Variable, offset: int) -> Values | None:
        return values_listed(variable, offset, self.reader)

    def around_region(
        self, construct: Construct, site: int, items: list[Item[Values]], entry: int, held: list[Item[Values]]
    ) -> None:
        directive, offset = construct.directive, construct.directive.pragma.offset
        before = [self.begin(site, offset)]
        after = self.when_finished(site, items, offset, directive.condition, is_cuda=directive.model == "cuf")
        if held:
            entering = [self.begin(entry, offset), *self._records(held, offset), "call porter_trace_entered(.true.)"]
            before[:0] = entering
            after.insert(0, f"call porter_trace_leaves({self._index(entry)})")
        self._place(construct, before, after)

    def around_data(self, construct: Construct, entry: int, items: list[Item[Values]], leaving: int) -> None:
        pragma = construct.directive.pragma
        before = [self.begin(entry, pragma.offset), *self._records(items, pragma.offset, construct.directive.condition)]
        after = [self.begin(leaving, pragma.offset), f"call porter_trace_leaves({self._index(entry)})", _DONE]
        self._place(construct, before, after)
        entered = code_lines(["call porter_trace_entered(.true.)"])
        self.probes.edits.append(self.pragmas.after(pragma.span.end, entered, Rank.CLOSES_CONSTRUCT))

    def around_transfer(self, construct: Construct, site: int, items: list[Item[Values]]) -> None:
        directive, offset = construct.directive, construct.directive.pragma.offset
        before, records = [self.begin(site, offset)], self._records(items, offset, directive.condition)
        if directive.action is Action.ENTER:
            self._place(construct, [*before, *records], ["call porter_trace_entered(.false.)"])
        elif directive.action is Action.EXIT:
            self._place(construct, before, [*records, _DONE])
        else:
            self._place(construct, before, self.when_finished(site, items, offset, directive.condition))

    def begin(self, site: int, offset: int) -> str:
        self._use(f"use {self._module}", offset)
        return f"call porter_trace_begin({self._index(site)})"

    def when_finished(
        self, site: int, items: list[Item[Values]], offset: int, condition: str = "", is_cuda: bool = False
    ) -> list[str]:
        lines = [*self._records(items, offset, condition), _DONE]
        if is_cuda:
            self._use(f"use cudafor, only: {_SYNCHRONISE} => cudaDeviceSynchronize", offset)
            lines = [f"if ({_SYNCHRONISE}() == 0) then", *_indented(lines), "end if"]
            lines.append(f"call porter_trace_done({_SYNCHRONISE}())")
        return [f"if (porter_trace_finished({self._index(site)})) then", *_indented(lines), "end if"]

    def _index(self, site: int) -> int:
        return list(self.probes.sites).index(site) + 1

    def _use(self, statement: str, offset: int) -> None:
        point = use_point(self.unit, offset)
        self.probes.edits.append(
            self.pragmas.before(point, code_lines([statement]), Rank.closing(len(self.unit.text), 0))
        )

    def _place(self, construct: Construct, before: list[str], after: list[str]) -> None:
        self.probes.edits += [
            self.pragmas.before(construct.start, code_lines(before), Rank.OPENS_CONSTRUCT),
            self.pragmas.after(construct.end, code_lines(after), Rank.closing(construct.start, 0)),
        ]

    def _records(self, items: list[Item[Values]], offset: int, condition: str = "") -> list[str]:
        """Where `condition` is false, a region runs on the host, and a data directive does nothing."""
        lines = [line for index, item in enumerate(items) for line in self._record(index, item, condition)]
        taken = [name for name in INTRINSICS if self._is_taken(name, offset)]
        return (
            ["block", f"  intrinsic :: {', '.join(taken)}", *_indented(lines), "end block"]
            if taken and lines
            else lines
        )

    def _is_taken(self, name: str, offset: int) -> bool:
        """A module that is not in the tree may also define it, but then rarely as something else."""
        return self.reader.semantics.symbol(name, offset) is not None

    def _record(self, index: int, item: Item[Values], condition: str) -> Iterator[str]:
        values, guards, use = item.data, list(item.data.guards), str(item.use.value)
        self._bases.add(values.base)
        if condition and item.use in (Use.WRITES, Use.WRITES_DEVICE):
            use = f"merge({use}, {Use.WRITES_HOST.value}, {condition})"
        elif condition:
            guards.insert(0, condition)
        if values.on_device_only:
            declaration, filling, copied = host_copy(values, "porter_trace_copy")
            call = _guarded(list(copied.guards), [_data_call(str(Use.WRITES_HOST.value), index, copied)])
            yield from _guarded(guards, ["block", *_indented([declaration, *filling, *call]), "end block"])
        else:
            yield from _guarded(guards, [_data_call(use, index, values)])


def code_lines(statements: list[str]) -> list[Line]:
    return [Line(Kind.CODE, each.lstrip(), (len(each) - len(each.lstrip())) // 2) for each in statements]


def _indented(statements: list[str]) -> list[str]:
    return ["  " + each for each in statements]


def _guarded(guards: list[str | Each], statements: list[str]) -> list[str]:
    """One test after the other, since `.and.` may evaluate both sides."""
    for guard in reversed(guards):
        if isinstance(guard, Each):
            loop = [f"integer :: {guard.name}", f"do {guard.name} = {guard.bounds}", *_indented(statements), "end do"]
            statements = ["block", *_indented(loop), "end block"]
        else:
            statements = [f"if ({guard}) then", *_indented(statements), "end if"]
    return statements


def _data_call(use: str, index: int, values: Values) -> str:
    ends = f"porter_trace_at({values.first}), porter_trace_at({values.last})"
    gaps = ".true." if values.may_have_gaps else ".false."
    return f"call porter_trace_data({use}, {index}, {ends}, {values.elements}, {gaps})"


def _included_files(project: Project) -> set[str | None]:
    units = project.fortran_saying("include")
    return {project.resolve_include(unit.path, each.header) for unit in units for each in unit.includes}
