"""Reductions of `std::complex` values, which GCC must be taught."""

from porter.ir.pragmas import Kind, Line
from porter.offload.compute.region import Region
from porter.offload.lowering.dialect import omp

_IDENTITIES = {"+": "0", "*": "1"}


def declare_reductions(region: Region) -> None:
    lines = []
    for name, (operator, _) in region.reductions([region.directive, *region.directives_in(region.span)]).items():
        symbol = region.semantics.symbol(name, region.span.start)
        if symbol and operator in _IDENTITIES and "complex<" in symbol.type.spelling:
            combiner = f"declare reduction({operator}: {symbol.type.spelling}: omp_out {operator}= omp_in)"
            lines.append(omp(combiner, f"initializer(omp_priv = {_IDENTITIES[operator]})"))
    if lines:
        region.out.put(region.out.construct, [Line(Kind.CODE, "{"), *dict.fromkeys(lines)], [Line(Kind.CODE, "}")])
