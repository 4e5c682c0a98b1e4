"""Which directives there are, which clauses each takes, and how clauses are spelled."""

COMPUTE = ("parallel", "kernels", "serial")

_STRUCTURED_DATA = "copy copyin copyout create no_create present deviceptr attach"
_REGION = f"{_STRUCTURED_DATA} async wait device_type if self default"
_SIZES = "num_gangs num_workers vector_length"
# `shortloop` is a hint that NVIDIA's compiler takes.
_LOOP = "collapse gang worker vector seq independent auto tile device_type private reduction shortloop"
_DEVICE = "device_type device_num if"

# Longer names come before their beginnings, which is the order in which they are tried.
CLAUSES = {
    name: frozenset(clauses.split())
    for name, clauses in {
        "parallel loop": f"{_REGION} {_SIZES} {_LOOP} firstprivate",
        "kernels loop": f"{_REGION} {_SIZES} {_LOOP}",
        "serial loop": f"{_REGION} {_LOOP} firstprivate",
        "parallel": f"{_REGION} {_SIZES} reduction private firstprivate",
        "kernels": f"{_REGION} {_SIZES}",
        "serial": f"{_REGION} reduction private firstprivate",
        "loop": _LOOP,
        "data": f"{_STRUCTURED_DATA} if async wait device_type default",
        "enter data": "if async wait copyin create attach",
        "exit data": "if async wait copyout delete detach finalize",
        "host_data": "use_device if if_present",
        "update": "async wait device_type if if_present self device",
        "declare": "copy copyin copyout create present deviceptr device_resident link",
        "routine": "gang worker vector seq bind device_type nohost",
        "atomic": "read write update capture if",
        "cache": "",
        "wait": "async if",
        "init": _DEVICE,
        "shutdown": _DEVICE,
        "set": f"{_DEVICE} default_async",
    }.items()
}
TAKES_ARGUMENT = ("routine", "cache", "wait")
HAS_END = (*COMPUTE, *(f"{name} loop" for name in COMPUTE), "loop", "data", "host_data", "atomic")

SYNONYMS = {
    "dtype": "device_type",
    "host": "self",
    **{prefix + name: name for name in ("copy", "copyin", "copyout", "create") for prefix in ("p", "present_or_")},
}
VARIABLE_LISTS = frozenset(
    f"{_STRUCTURED_DATA} delete detach use_device device device_resident link private firstprivate reduction".split()
)
NO_ARGUMENT = frozenset("shortloop seq independent auto finalize if_present nohost read write update capture".split())
OPTIONAL_ARGUMENT = frozenset("async wait self gang worker vector".split())
MODIFIERS = frozenset("readonly zero always alwaysin alwaysout capture force".split())
REDUCTION_OPERATORS = frozenset("+ - * max min & | ^ && || iand ior ieor .and. .or. .eqv. .neqv.".split())
# What may follow `device_type`, and so belongs to it.
DEVICE_SPECIFIC = frozenset(f"async wait {_SIZES} collapse gang worker vector seq independent auto tile bind".split())
