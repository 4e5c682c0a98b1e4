"""The OpenMP directives that a file has already."""

import re
from bisect import bisect_left

from porter.ir.pragmas import Pragma
from porter.ir.source import Span
from porter.offload.inventory.constructs import Construct
from porter.offload.reading.base import Reader

_TARGET = re.compile(r"(?i)(?:(?:begin\s+)?declare\s+)?target\b")
_TARGET_REGION = re.compile(r"(?i)target\b(?!\s*(?:data|enter|exit|update)\b)")
_NOT_CODE = re.compile(r"(?m)^[ \t]*#(?:.*\\\r?\n)*.*|\s+")


def has_openmp_twin(constructs: list[Construct], reader: Reader) -> list[Construct]:
    """Those whose work a target directive does already. If that holds for all regions, it does for the file."""
    if "target" not in reader.unit.words:
        return []
    regions = [each for each in constructs if each.directive.compute]
    twinned = [each for each in regions if any(_TARGET_REGION.match(omp.text) for omp in beside(each, reader))]
    if twinned and len(twinned) == len(regions):
        return constructs
    targets = [pragma for pragma in reader.pragmas.find("omp") if _TARGET.match(pragma.text)]
    others = [each for each in constructs if any(reader.are_alternatives(each.pragma, omp) for omp in targets)]
    return [each for each in constructs if each in twinned or each in others]


def beside(construct: Construct, reader: Reader) -> list[Pragma]:
    """The OpenMP directives with no code between them and a construct's directive."""
    near = openmp_near(Span(construct.offset, construct.offset), reader)
    return [each for each in near if is_adjacent(each, construct.pragma.span, reader)]


def is_adjacent(pragma: Pragma, span: Span, reader: Reader) -> bool:
    first, second = sorted([pragma.span, span])
    return not _NOT_CODE.sub("", reader.unit.code[first.end : second.start])


def openmp_near(span: Span, reader: Reader) -> list[Pragma]:
    """Those in a span, and a few on each side."""
    pragmas = reader.unit.derived(_find, reader)
    first, end = (bisect_left(pragmas, offset, key=lambda pragma: pragma.offset) for offset in span)
    return pragmas[max(first - 3, 0) : end + 3]


def _find(_: object, reader: Reader) -> list[Pragma]:
    return reader.pragmas.find("omp") if "omp" in reader.unit.words else []
