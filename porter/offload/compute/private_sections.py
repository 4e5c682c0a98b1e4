"""`private(p[0:n])`. OpenMP would copy only the pointer, so the loop's body declares a `p` of its own."""

import re

from porter.ir.pragmas import Kind, Line
from porter.ir.program import Loop
from porter.ir.source import Span
from porter.offload.compute.region import Region
from porter.offload.directives.variables import Variable
from porter.offload.lowering.includes import include_openmp_header
from porter.offload.reading.c import CReader

# Enough to fill the compute units of an MI250X or an MI300A, and few enough to keep the buffer small.
_TEAMS = "512"


def has_fixed_size(variable: Variable, region: Region) -> bool:
    def is_constant(word: str) -> bool:
        symbol = region.semantics.symbol(word, region.span.start)
        macro = region.dialect.macro(word)
        if macro and macro.parameters is None:
            return not re.search(r"\b[A-Za-z_]", macro.body)
        return symbol is not None and symbol.value is not None

    return all(map(is_constant, re.findall(r"\b[A-Za-z_]\w*", variable.subscripts[0].second or "unknown")))


def can_copy(variable: Variable, loop: Loop, region: Region, is_outermost: bool) -> bool:
    first, length = variable.subscripts[0]
    is_simple = len(variable.subscripts) == 1 and first in ("", "0") and bool(length) and not variable.is_member
    if not is_simple or not has_body(loop, region) or not _element(variable, region):
        return False
    name, directive = variable.root, region.directive_of(loop)
    is_loops = directive is not None and variable in directive.variables("private")
    is_regions = name in region.own("private") and not region.is_named_outside(name, loop.span)
    if has_fixed_size(variable, region):
        return is_regions or name not in region.own("private", "firstprivate")
    is_whole_region = region.statements == (loop,) and bool(region.directive.compute) and not region.directive.has("if")
    return is_outermost and is_whole_region and (is_loops or is_regions)


def has_body(loop: Loop, region: Region) -> bool:
    return _opening_brace(loop, region) is not None


def sliced(sections: list[Variable], region: Region) -> list[Variable]:
    """Those that need a buffer, and so tie each iteration to one team."""
    return [each for each in sections if not has_fixed_size(each, region)]


def buffer_clauses(sections: list[Variable]) -> list[str]:
    return [f"num_teams({_TEAMS})", f"is_device_ptr({', '.join(map(_buffer_of, sections))})"]


def declare_copy(variable: Variable, loop: Loop, region: Region) -> None:
    """An array where the size is fixed; otherwise the team's slice of one buffer."""
    name, element, length = variable.base, _element(variable, region), variable.subscripts[0].second
    if has_fixed_size(variable, region):
        declaration = f"{element} {name}[{length}];"
    else:
        declaration = f"{element} *{name} = {_buffer_of(variable)} + (size_t)omp_get_team_num() * ({length});"
    brace = _opening_brace(loop, region) or 0
    region.out.after(Span(0, brace + 1), [Line(Kind.CODE, declaration, depth=1)])


def allocate_buffer(variable: Variable, region: Region) -> None:
    dialect, element, buffer = region.dialect, _element(variable, region), _buffer_of(variable)
    assert isinstance(dialect, CReader)
    include_openmp_header(region.out)
    size = f"sizeof({element}) * {_TEAMS} * ({variable.subscripts[0].second})"
    opening = ["{", f"{element} *{buffer} = ({element} *)omp_target_alloc({size}, omp_get_default_device());"]
    closing = [f"omp_target_free({buffer}, omp_get_default_device());", "}"]
    region.out.put(region.out.construct, *([Line(Kind.CODE, each) for each in lines] for lines in (opening, closing)))


def _buffer_of(variable: Variable) -> str:
    return f"porter_{variable.base}"


def _element(variable: Variable, region: Region) -> str:
    symbol = region.dialect.symbol_of(variable, region.span.start)
    spelling = symbol.type.element.spelling if symbol and symbol.type.element else ""
    return spelling if re.fullmatch(r"[\w :<>]+", spelling) else ""


def _opening_brace(loop: Loop, region: Region) -> int | None:
    dialect = region.dialect
    assert isinstance(dialect, CReader)
    head = re.compile(r"for\s*\(").match(dialect.unit.code, loop.span.start)
    closing = dialect.unit.brackets.get(head.end() - 1) if head else None
    brace = re.compile(r"\s*\{").match(dialect.bare_code, closing + 1) if closing else None
    return brace.end() - 1 if brace else None
