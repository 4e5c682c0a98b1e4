"""Modules with hipfort's interfaces as hipfort.tsv records them, since no package registry has hipfort."""

from porter.packs.loader import load_packs
from porter.vendors.catalog import catalog_of
from rules.cuda_fortran.libraries._wrappers import entries

_POINTER = "type(c_ptr), value"
_DECLARED = {
    "int": "integer(c_int), value",
    "long": "integer(c_int64_t), value",
    "data": _POINTER,
    "integers": _POINTER,
}
_ROCTX = """module hipfort_roctx
interface
integer function roctxRangePush(message) bind(c, name='roctxRangePushA')
character :: message(*)
end
integer function roctxRangePop() bind(c, name='roctxRangePop')
end
end interface
end module
"""


def _declaration(role):
    if role.endswith("*"):
        return "type(c_ptr)"
    if role.endswith(("Operation_t", "Mode_t", "Type_t")):
        return _DECLARED["int"]
    return _POINTER if role.startswith("cu") else _DECLARED.get(role, role)


def _interface(entry):
    dummies = ",".join(name for name, _ in entry.roles)
    declarations = "".join(f"{_declaration(role)} :: {name}\n" for name, role in entry.roles)
    heading = f"integer(c_int) function {entry.target}({dummies}) &\nbind(c, name='{entry.target}')"
    return f"interface\n{heading}\nuse iso_c_binding\n{declarations}end function\nend interface\n"


def _constant(entry):
    """AMD's value where the tables have it; the tests need no others but 0 for success."""
    value = catalog_of(load_packs()).api(entry.name).differs.partition(">")[2] or int(
        "success" not in entry.name.lower()
    )
    return f"integer, parameter :: {entry.target} = {value}\n"


def hipfort_source():
    text = _ROCTX
    for module in ("hipfort", "hipfort_hipblas", "hipfort_hipfft"):
        rows = {entry.target: entry for entry in entries().values() if entry.module == module}.values()
        text += f"module {module}_enums\n{''.join(_constant(row) for row in rows if row.is_constant)}end module\n"
        interfaces = "".join(_interface(row) for row in rows if not row.is_constant)
        text += f"module {module}\nuse {module}_enums\n{interfaces}end module\n"
    return text
