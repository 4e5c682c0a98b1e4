"""How Fortran's intrinsic functions treat arrays."""

from typing import NamedTuple

from porter.ir.program import Call, Expression

_TO_INTEGER = "int nint floor ceiling ifix idint idnint exponent popcnt leadz trailz ichar iachar"
_TO_REAL = "real dble float dfloat sngl aimag dimag dreal dprod"
_TO_LOGICAL = "btest logical isnan ieee_is_nan ieee_is_finite"
RESULT_TYPES = {
    **dict.fromkeys(_TO_INTEGER.split(), "integer"),
    **dict.fromkeys(_TO_REAL.split(), "real"),
    **dict.fromkeys(_TO_LOGICAL.split(), "logical"),
    **dict.fromkeys(("cmplx", "dcmplx"), "complex"),
    **dict.fromkeys(("size", "lbound", "ubound", "count", "kind"), "integer"),
}
ELEMENTAL = frozenset(
    f"""{_TO_INTEGER} {_TO_REAL} {_TO_LOGICAL} cmplx dcmplx conjg dconjg abs dabs iabs cabs cdabs sqrt dsqrt exp dexp
    log dlog alog log10 dlog10 alog10 sin dsin cos dcos tan dtan asin dasin acos dacos atan datan atan2 datan2 sinh
    dsinh cosh dcosh tanh dtanh asinh acosh atanh erf erfc gamma log_gamma hypot max min dmax1 dmin1 amax1 amin1 max0
    min0 mod dmod amod modulo sign dsign isign dim aint anint merge iand ior ieor not ishft shiftl shiftr
    ibits ibset ibclr fraction scale spacing nearest""".split()
)
# These read nothing but the description of their argument.
INQUIRY = frozenset("size lbound ubound kind huge tiny epsilon precision range digits bit_size".split())


class Reducer(NamedTuple):
    operator: str  # as a reduction clause spells it
    start: str  # `{t}` is the accumulator
    step: str  # `{x}` is the element
    result: str = "{t}"


REDUCERS = {
    "sum": Reducer("+", "0", "{t} + {x}"),
    "product": Reducer("*", "1", "{t} * {x}"),
    "maxval": Reducer("max", "-huge({t})", "max({t}, {x})"),
    "minval": Reducer("min", "huge({t})", "min({t}, {x})"),
    "count": Reducer("+", "0", "{t} + merge(1, 0, {x})"),
    "any": Reducer(".or.", ".false.", "{t} .or. {x}"),
    "all": Reducer(".and.", ".true.", "{t} .and. {x}"),
    "norm2": Reducer("+", "0", "{t} + {x}**2", "sqrt({t})"),
    "dot_product": Reducer("+", "0", "{t} + {x}"),
}

_DUMMIES = {
    **dict.fromkeys(("sum", "product", "maxval", "minval"), "array dim mask"),
    **dict.fromkeys(("any", "all", "count"), "mask dim kind"),
    **dict.fromkeys(("lbound", "ubound"), "array dim kind"),
    "norm2": "x dim",
    "dot_product": "vector_a vector_b",
    "matmul": "matrix_a matrix_b",
    "transpose": "matrix",
    "spread": "source dim ncopies",
    "cshift": "array shift dim",
}


def arguments_of(call: Call) -> list[Expression | None]:
    """Three, in the order of the intrinsic's dummy arguments."""
    names = _DUMMIES[call.name].split()
    keywords = call.keywords or [""] * len(call.arguments)
    given = {keyword or name: each for each, keyword, name in zip(call.arguments, keywords, names, strict=False)}
    return [given.get(name) for name in [*names, "", ""][:3]]
