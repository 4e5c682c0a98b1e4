"""What NVIDIA's compiler lets pass and the others refuse."""

import re
from collections.abc import Iterator

from porter.ir.findings import Edit, Finding
from porter.ir.program import Storage
from porter.ir.source import Span
from porter.offload.fortran.writing import code

from .. import _codes as codes
from .change import Change
from .file import File

_ADDRESS_OF = re.compile(r"c_loc\s*\(\s*(\w+)")
_BARE_TEST = re.compile(r"if\s*\(\s*(?:\.not\.\s*)?([a-z]\w*)\s*\)")


def compare_integers(file: File) -> Iterator[Finding]:
    """NVIDIA's compiler takes an odd integer for true."""
    unit = file.unit
    if not file.shows_cuda_fortran:
        return
    for match in _BARE_TEST.finditer(unit.joined):
        symbol = file.semantics.symbol(match[1], match.start(1))
        is_declared = (
            symbol is not None
            and any(each.type for each in file.declarations(symbol)[1])
            and symbol.type.base == "integer"
        )
        is_keyword = not re.match(r"\w", unit.joined[match.start() - 1]) or unit.joined.endswith(
            "else", 0, match.start()
        )
        if is_declared and is_keyword and file.is_to_port(match.start()):
            change = Change(file, match.start(1), "integer as logical")
            name = Span(*match.span(1))
            change.edits += [Edit.insert(name.start, "btest("), Edit.insert(name.end, ", 0)")]
            yield from change.findings(codes.LENIENCY, f"the integer {match[1]} is tested by its lowest bit")


def add_targets(file: File) -> Iterator[Finding]:
    """`c_loc` takes only a target or a pointer."""
    unit = file.unit
    if "c_loc" not in unit.words:
        return
    done = set()
    for match in _ADDRESS_OF.finditer(unit.joined):
        symbol = file.semantics.symbol(match[1], match.start())
        is_component = "%" in unit.joined[match.end() : unit.joined.find(")", match.end())]
        if not symbol or symbol in done or symbol.path != unit.path or is_component:
            continue
        is_variable = symbol.storage in (Storage.LOCAL, Storage.GLOBAL, Storage.PARAMETER)
        typed = [each for each in file.declarations(symbol)[1] if each.type]
        if (
            is_variable
            and not symbol.attributes & {"target", "pointer", "associated"}
            and file.is_to_port(match.start())
        ):
            done.add(symbol)
            change = Change(file, match.start(), "c_loc")
            for declaration in filter(None, (unit.statement_at(each.offset) for each in typed)):
                change.after(declaration.end, [code(f"target :: {unit.text[slice(*match.span(1))]}")])
            yield from change.findings(codes.LENIENCY, f"{match[1]} becomes a target, as c_loc requires")
