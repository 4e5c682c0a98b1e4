"""Writes the routines of NVIDIA's Fortran modules as calls to hipfort."""

import re
from functools import cache
from typing import NamedTuple

from porter.frontends.fortran.form import Form
from porter.frontends.fortran.layout import Layout
from porter.tables import table_beside
from porter.vendors.legacy_blas import legacy_routines


class Entry(NamedTuple):
    """A row of hipfort.tsv."""

    name: str
    target: str
    module: str
    parameters: str

    @property
    def is_constant(self) -> bool:
        return self.parameters == "constant"

    @property
    def roles(self) -> list[tuple[str, str]]:
        return [(name, role) for name, _, role in (each.partition(":") for each in self.parameters.split())]


class Passing(NamedTuple):
    """How a wrapper declares a dummy argument, passes it on, and fills it in afterwards. `{}` is its name."""

    declaration: str
    actual: str = "{}"
    afterwards: str = ""


_ANY_VALUE = "class(*), intent(in)"
_PASSING = {
    "int": Passing("integer(c_int), intent(in)"),
    "long": Passing(_ANY_VALUE, "as_long({})"),
    "data": Passing("type(*), dimension(..), optional, target", "address({})"),
    "addresses": Passing("type(*), dimension(..), target", "first_address({})"),
    "integers": Passing("integer(c_int), dimension(..), optional, target", "address({})"),
    "cublasOperation_t": Passing(_ANY_VALUE, "blas_operation({})"),
    "cublasFillMode_t": Passing(_ANY_VALUE, "blas_fill({})"),
    "cublasSideMode_t": Passing(_ANY_VALUE, "blas_side({})"),
    "cublasDiagType_t": Passing(_ANY_VALUE, "blas_diagonal({})"),
    "cublasHandle_t": Passing("type(cublasHandle), intent(in)", "{}%handle"),
    "cublasHandle_t*": Passing("type(cublasHandle), intent(out)", "{}%handle"),
    "cudaStream_t": Passing(_ANY_VALUE, "transfer(as_long({}), c_null_ptr)"),
    "cudaStream_t*": Passing("integer(c_intptr_t), intent(out)", "made", "{0} = transfer(made, {0})"),
    "cufftHandle": Passing("integer(c_int), intent(in)", "plans({})"),
    "cufftHandle*": Passing("integer(c_int), intent(out)", "made", "{} = new_plan(made)"),
}
_RESULTS = {
    "int": "integer(c_int)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "hipComplex": "complex(c_float_complex)",
    "hipDoubleComplex": "complex(c_double_complex)",
}
_COMPUTES = re.compile(r"cublas(?!Create|Destroy|[GS]et(Stream|\w+Mode))|cufftExec")
_FFT_INPUTS = {
    "R": "real(c_float)",
    "D": "real(c_double)",
    "C": "complex(c_float_complex)",
    "Z": "complex(c_double_complex)",
}


@cache
def entries() -> dict[str, Entry]:
    """By name in lower case."""
    rows = [Entry(*row) for row in table_beside(__file__, "hipfort.tsv")]
    return {row.name.lower(): row for row in rows}


def _constant(entry: Entry) -> str:
    return _laid_out([(1, f"use {entry.module}, only: {entry.name} => {entry.target}")])


def _routine(entry: Entry, name: str) -> str:
    """A function that returns the status, as in C."""
    actuals = [_passing(role).actual.format(dummy) for dummy, role in entry.roles]
    return _procedure(entry, "function", name, " result(status)", entry.roles, actuals, [], [])


def _legacy_routine(entry: Entry) -> str:
    """The form without a handle: a subroutine, or a function that returns the result."""
    roles = entry.roles[1:]
    actuals = ["legacy_handle()", *(_passing(role).actual.format(dummy) for dummy, role in roles)]
    record = ["call record_error(status)"]
    if result := legacy_routines()[entry.name].result:
        dummy = roles.pop()[0]
        declaration = [f"{_RESULTS[result]}, target :: {dummy}"]
        return _procedure(entry, "function", entry.name, f" result({dummy})", roles, actuals, declaration, record)
    return _procedure(entry, "subroutine", entry.name, "", roles, actuals, [], record)


def _passing(role: str) -> Passing:
    """Any other role is the type of a scalar that hipfort takes by reference."""
    return _PASSING.get(role, Passing(role))


def _procedure(
    entry: Entry,
    keyword: str,
    name: str,
    suffix: str,
    roles: list[tuple[str, str]],
    actuals: list[str],
    declarations: list[str],
    closing: list[str],
) -> str:
    dummies: dict[str, list[str]] = {}
    for dummy, role in roles:
        dummies.setdefault(_passing(role).declaration, []).append(dummy)
    computes = bool(_COMPUTES.match(entry.name))
    body = [
        f"use {entry.module}, only: {entry.target}",
        *(f"{declaration} :: {', '.join(names)}" for declaration, names in dummies.items()),
        *declarations,
        "integer(c_int) :: status",
        *(["type(c_ptr) :: made"] if "made" in actuals else []),
        *(["call wait_for_openmp()"] if computes else []),
        f"status = {entry.target}({', '.join(actuals)})",
        *(["call wait_for_library(status)"] if computes else []),
        *filter(None, (_passing(role).afterwards.format(dummy) for dummy, role in roles)),
        *closing,
    ]
    heading = f"{keyword} {name}({', '.join(dummy for dummy, _ in roles)}){suffix}"
    return _laid_out([(1, heading), *((2, line) for line in body), (1, f"end {keyword} {name}")])


def _laid_out(statements: list[tuple[int, str]]) -> str:
    layout = Layout(Form(fixed=False, width=132), "")
    return "\n".join(line for depth, text in statements for line in layout.statement(text, depth))


def needs(entry: Entry, modules: list[str], has_v2_suffix: bool) -> list[str]:
    """What the support file must hold for these modules to have a name."""
    if entry.is_constant:
        return [f"fortran_libraries/constants:{_constant(entry)}"]
    wanted = []
    for module in modules:
        if module == "cublas" and not has_v2_suffix and entry.name in legacy_routines():
            text = _legacy_routine(entry)
        else:
            text = _routine(entry, f"{entry.name}_v2" if has_v2_suffix else entry.name)
        wanted.append(f"fortran_libraries/{module}:{text}")
    return wanted


def typed_transform(entry: Entry) -> tuple[str, str]:
    """The name of a cufftExec routine that a generic interface can tell by its input, and the need for it."""
    name = f"{entry.name}_typed"
    roles = entry.roles
    roles[1] = roles[1][0], f"{_FFT_INPUTS[entry.name[-3]]}, dimension(..), target"
    actuals = [_passing(role).actual.format(dummy) for dummy, role in entry.roles]
    return (
        name,
        f"fortran_libraries/cufft:{_procedure(entry, 'function', name, ' result(status)', roles, actuals, [], [])}",
    )
