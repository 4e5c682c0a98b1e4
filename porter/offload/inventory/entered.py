"""What each procedure has entered so far, as a file's directives are read in order."""

from collections.abc import Collection, Iterator

from porter.ir.program import Branch
from porter.ir.source import Language
from porter.offload.directives.parser import Directive
from porter.offload.directives.variables import Variable
from porter.offload.inventory.controls import controls_around
from porter.offload.reading.base import Reader


class Entered:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._entries: dict[tuple[str, str], tuple[int, str]] = {}  # the offset and the `if` clause

    def add(self, variable: Variable, directive: Directive, offset: int) -> None:
        self._entries[self._reader.procedure_name(offset), variable.parts[-1].name] = offset, directive.value("if")

    def remove(self, variables: Collection[Variable], offset: int) -> None:
        for variable in variables:
            self._entries.pop((self._reader.procedure_name(offset), variable.parts[-1].name), None)

    def without_object(self, variables: Collection[Variable], directive: Directive, offset: int) -> Iterator[str]:
        """The members among these whose object neither the directive maps, nor its procedure has entered."""
        reader = self._reader
        beside = {each.parts[-1].name for each in variables}
        for variable in variables:
            owner = reader.owner_of(variable)
            if owner and owner not in beside and not self._has(owner, directive, offset):
                yield reader.key(variable.parts[-1].name)

    def _has(self, name: str, directive: Directive, offset: int) -> bool:
        entry, unit = self._entries.get((self._reader.procedure_name(offset), name)), self._reader.unit
        if entry is None or unit.language is not Language.FORTRAN:
            return entry is not None
        start, condition = entry
        controls = controls_around(start, self._reader)
        is_skipped = any(isinstance(each, Branch) and not each.span.holds(offset) for each in controls)
        return condition in ("", directive.value("if")) and not is_skipped
