"""Integers that stand in for enumerators whose values are different on AMD."""

import re
from collections.abc import Iterator

from porter.frontends.c.declarations import Declaration, is_in_reach
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import declarators_after, occurrences, reach_of, variables_of
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.catalog import Api
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

from ._enum_holders import STATUS, Holder, holders_seen_by, renumbered_in

NUMBER_FOR_ENUM = Rule(
    "LIB104",
    "number-for-enumerator",
    Severity.MANUAL,
    why="AMD numbers some enums differently: CUBLAS_OP_N is 0, and HIPBLAS_OP_N is 111. A number in place of "
    "an enumerator still compiles, and means something else.",
    before="bool transposes(cublasOperation_t operation) { return operation != 0; }",
    by_hand="Write the enumerator in place of the number.",
)
ENUM_AS_NUMBER = Rule(
    "LIB105",
    "enum-as-number",
    Severity.REVIEW,
    why="AMD numbers some enums differently, so a conversion from an integer, an index or arithmetic is right "
    "only if the integer itself came from an enumerator.",
    before="cublasOperation_t operation(int transpose) { return (cublasOperation_t)transpose; }",
    by_hand="Choose the enumerator with a `switch` or `?:`, unless the integer already holds one.",
)

_NUMBER = r"(?P<number>\d+)[uUlL]*(?![\w.])"
_REACH = 60  # how far back a pattern looks
# The routines whose second argument, with a handle or without, is never a size.
_HAS_OPTION = r"(cu|hip)blas([SDCZH](gemm|geam|(sy|he)(mm|r2?k)|t[rbp][ms][mv])|Gemm)"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    holders = holders_seen_by(unit, project)
    renumbered = unit.derived(renumbered_in, project) | {each.name: each.api for each in holders if not each.owner}
    # Statuses are in nearly every file, and nobody does arithmetic with them.
    telling = [name for name, api in renumbered.items() if api.kind != "enumerator" or not STATUS.search(name)]
    for site in vendor_uses(unit, project, telling):
        api = renumbered[site.name]
        if api.kind == "enumerator":
            yield from _enumerator_as_number(unit, site, api)
        else:
            yield from _conversion(unit, site, api)
    for name, api in renumbered.items():
        if api.kind != "enumerator":
            yield from _variables(unit, name, api)
    for member in filter(lambda each: each.owner, holders):
        for site in _uses_of_member(unit, member):
            yield from _use_of_variable(unit, site, member.api, is_unported=True)
    yield from _blas_options(unit, project)


def _blas_options(unit: CUnit, project: Project) -> Iterator[Finding]:
    """C converts an integer argument to an enum without a word."""
    routines = [*unit.words_starting("cublas"), *unit.words_starting("hipblas")] if "blas" in unit.text else []
    for call in unit.calls({name for name in routines if re.match(_HAS_OPTION, name)}):
        option = unit.code[slice(*call.arguments[1])] if len(call.arguments) > 1 else ""
        if option in ("0", "1", "2") and not project.index.declares(call.name.name):
            message = f"{option} stands for one of cuBLAS's options, which hipBLAS numbers differently; name it"
            yield NUMBER_FOR_ENUM.at(unit, call.arguments[1].start, message, subject=call.name.name, library="cublas")


def _changes(api: Api) -> dict[int, int]:
    return {int(old): int(new) for old, new in re.findall(r"value:(-?\d+)>(-?\d+)", api.differs)}


def _number_finding(unit: CUnit, offset: int, api: Api, number: int) -> Iterator[Finding]:
    if (new := _changes(api).get(number)) is not None:
        message = f"the {api.name} that is {number} under CUDA is {new} on AMD; write the enumerator"
        yield NUMBER_FOR_ENUM.at(unit, offset, message, subject=api.name, library=api.pack)


def _review(unit: CUnit, offset: int, api: Api, what: str) -> Finding:
    old, new = next(iter(_changes(api).items()))
    message = f"{what}, and AMD's values differ ({old} becomes {new})"
    return ENUM_AS_NUMBER.at(unit, offset, message, subject=api.name, library=api.pack)


def _before(unit: CUnit, offset: int) -> str:
    return unit.code[max(offset - _REACH, 0) : offset]


def _is_arithmetic(unit: CUnit, site: Site) -> bool:
    """Whether a name is an index, or an operand of addition or multiplication."""
    before, after = _before(unit, site.start), unit.code[site.end : site.end + _REACH]
    # `[ENUMERATOR] = x` after a brace or comma is a designated initializer, which is right with any value.
    is_index = re.search(r'[\w\])"]\s*\[\s*(\(\s*\w+\s*\)\s*)?$', before) and re.match(r"\s*\]", after)
    is_map = re.search(r"(?i)map\w*\s*\[\s*$", before)
    is_operand = re.match(r"\s*([+*%]|-(?!>))", after) or re.search(r"[\w)\]]\s*[+-]\s*$", before)
    return bool((is_index and not is_map) or is_operand)


def _enumerator_as_number(unit: CUnit, site: Site, api: Api) -> Iterator[Finding]:
    if _is_arithmetic(unit, site):
        yield _review(unit, site.start, api, f"{api.name} is used as a number")


def _conversion(unit: CUnit, site: Site, api: Api) -> Iterator[Finding]:
    before = _before(unit, site.start)
    if re.search(r"_cast\s*<\s*(enum\s+)?$", before):
        opening = r"\s*>\s*\("
    elif re.search(r"(^|[^\w\s]|\breturn)\s*\(\s*(enum\s+)?$", before):
        opening = r"\s*\)\s*(?=[\w(*])\(?"
    elif before.rstrip().endswith("<"):  # a function type
        return
    else:
        opening = r"\s*\((?!\s*\*)"
    operand = re.compile(rf"{opening}\s*(?:{_NUMBER}|(?P<other>[^;,]+))").match(unit.code, site.end)
    if not operand:
        return
    if operand["number"]:
        yield from _number_finding(unit, site.start, api, int(operand["number"]))
    elif (
        not site.name.startswith("hip")
        and not STATUS.search(api.name)
        and not re.search(r"\b(CU|cuda)", operand["other"])
    ):
        yield _review(unit, site.start, api, f"an integer is converted to {api.name}")


def _variables(unit: CUnit, type_name: str, api: Api) -> Iterator[Finding]:
    """Looks at each use of a variable of the type, from its declaration to the end of its block."""
    if STATUS.search(type_name) and not re.search(r"[=!]=\s*[1-9]\d*\s*[);&|?]", unit.code):
        return  # 0 is success everywhere
    for type_site in unit.uses({type_name}):
        for declared, is_pointer in declarators_after(unit, type_site):
            for site in () if is_pointer else occurrences(unit, declared.name, reach_of(unit, declared)):
                yield from _use_of_variable(unit, site, api, site != declared and not type_name.startswith("hip"))


def _use_of_variable(unit: CUnit, site: Site, api: Api, is_unported: bool) -> Iterator[Finding]:
    if (number := _number_beside(unit, site)) is not None:
        yield from _number_finding(unit, site.start, api, number)
    elif is_unported and _is_arithmetic(unit, site):
        yield _review(unit, site.start, api, f"{site.name}, a {api.name}, is used as a number")


def _uses_of_member(unit: CUnit, member: Holder) -> Iterator[Site]:
    """With the object before it: on a variable that the file declares with the member's class, or in its methods."""
    objects = {*variables_of(unit, member.owner), "this"}
    in_class = Declaration(member.name, "variable", member.path, 0, 0, owner=member.owner)
    for site in unit.sites({member.name}, unit.seen_code):
        if not unit.is_member(site.start):
            is_declared = re.search(r"\w[\s&]+$", _before(unit, site.start))
            yield from [site] * (not is_declared and is_in_reach(in_class, unit, site))
        elif (path := re.search(r"(\w+)(?:\[[^\]]*\])?\s*(?:\.|->)\s*$", _before(unit, site.start))) and (
            path[1] in objects and (path[1] != "this" or is_in_reach(in_class, unit, site))
        ):
            yield site._replace(start=site.start - len(path[0]))


def _number_beside(unit: CUnit, site: Site) -> int | None:
    """The number that a variable is given or compared with; a test of its truth compares it with 0."""
    before, after = _before(unit, site.start), unit.code[site.end : site.end + 4 * _REACH]
    match = (
        re.match(rf"\s*(?:[=!<>]=|[=<>])\s*{_NUMBER}", after)
        or re.search(rf"(?<![\w.]){_NUMBER}\s*[=!]=\s*$", before)
        or (re.search(r"\bswitch\s*\(\s*$", before) and re.match(rf"\s*\)\s*\{{\s*case\s+{_NUMBER}", after))
    )
    if match:
        return int(match["number"])
    is_negated = re.search(r"!\s*$", before)
    is_condition = re.search(r"\b(if|while)\s*\(\s*$", before) and re.match(r"\s*(\)|&&|\|\|)", after)
    chooses = re.match(r"\s*\?", after) and not re.search(r"[=!]=\s*$", before)
    return 0 if is_negated or is_condition or chooses else None
