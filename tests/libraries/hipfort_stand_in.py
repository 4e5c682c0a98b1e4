"""Modules in the place of hipfort, which no package registry has. They are written from AMD's C declarations.

hipfort passes every pointer as a `type(c_ptr)` by value, but for alpha and beta, handles that are made, and arrays
of pointers. Those go by reference.
"""

import re

from tests.toolchains import require
from tools.tables import sources
from tools.tables.bindings import read_bindings

_NUMBERS = {
    "int": "integer(c_int)",
    "long": "integer(c_int64_t)",
    "long long": "integer(c_int64_t)",
    "unsigned long": "integer(c_size_t)",
    "unsigned long long": "integer(c_long_long)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "float2": "complex(c_float_complex)",
    "double2": "complex(c_double_complex)",
}
# The bindings have no values. These are hipblas.h's and hipfft.h's; the tests need no others.
_VALUES = {"HIPBLAS_OP_N": 111, "HIPBLAS_OP_T": 112, "HIPBLAS_OP_C": 113, "HIPFFT_FORWARD": -1, "HIPFFT_BACKWARD": 1}
_UNUSED = re.compile(r"_64$|_v2|Ex$|(?<!gem.)(?<!get..)(?<!geqrf)(?<!gels)(?<!trsm)(?<!gem.Strided)Batched")
_RUNTIME = """module hipfort
interface
integer function hipDeviceSynchronize() bind(c, name='hipDeviceSynchronize')
end
end interface
end module
module hipfort_roctx
use iso_c_binding
interface
integer function roctxRangePush(message) bind(c, name='roctxRangePushA')
character :: message(*)
end
integer function roctxRangePop() bind(c, name='roctxRangePop')
end
integer(8) function roctxRangeStart(message) bind(c, name='roctxRangeStartA')
character :: message(*)
end
subroutine roctxRangeStop(id) bind(c, name='roctxRangeStop')
integer(8), value :: id
end
subroutine roctxMark(message) bind(c, name='roctxMarkA')
character :: message(*)
end
end interface
end module
"""


def _declaration(parameter, enums):
    parameter = re.sub(r"(\w+)\[\d*\]", r"* \1", re.sub(r"\bconst\b", "", parameter))
    kind, name = re.fullmatch(r"(.*?)\s*(\w*)", parameter.strip()).groups()
    base, depth = kind.replace("*", "").strip(), kind.count("*")
    is_handle = bool(re.search(r"Handle$|Generator_t$|Stream_t$", base))
    if depth == 1 and name in ("alpha", "beta") and base in _NUMBERS:
        return _NUMBERS[base]
    if depth + is_handle > 1:
        return "type(c_ptr)"
    if depth or (base not in _NUMBERS and base not in enums):
        return "type(c_ptr), value"
    return f"{_NUMBERS.get(base, 'integer(c_int)')}, value"


def _interface(function, enums):
    parameters = [each for each in function.text.partition("(")[2].removesuffix(")").split(",") if each.strip()]
    dummies = [f"p{number}" for number in range(len(parameters))]
    declarations = "".join(
        f"{_declaration(each, enums)} :: {dummy}\n" for each, dummy in zip(parameters, dummies, strict=True)
    )
    heading = f"integer(c_int) function {function.name}({','.join(dummies)}) &\nbind(c, name='{function.name}')"
    return f"{heading}\nuse iso_c_binding\n{declarations}end function\n"


def hipfort_source():
    text = _RUNTIME
    for library in ("hipblas", "hipfft", "hiprand"):
        bindings = list(read_bindings(require(sources.CACHE / "bindings-7.2") / f"c{library}.pxd"))
        enums = {each.name for each in bindings if each.kind == "enum"}
        enums |= {each.name for each in bindings if each.kind == "type" and each.text.split()[0] in enums}
        constants = [name for each in bindings if each.kind == "enum" for name in each.members]
        constants += [each.name for each in bindings if each.kind == "constant" and each.name.isupper()]
        values = {name: _VALUES.get(name, 0 if name.endswith("SUCCESS") else 1) for name in constants if len(name) < 64}
        functions = [each for each in bindings if each.kind == "function" and not _UNUSED.search(each.name)]
        text += f"module hipfort_{library}_enums\n"
        text += "".join(f"integer, parameter :: {name} = {value}\n" for name, value in values.items())
        text += f"end module\nmodule hipfort_{library}\nuse hipfort_{library}_enums\ninterface\n"
        text += "".join(_interface(each, enums) for each in functions) + "end interface\nend module\n"
    return text
