"""Decisions that rest on a device's compute capability."""

from collections.abc import Container, Iterator

from porter.frontends.c.syntax.declared_types import UNKNOWN
from porter.frontends.c.syntax.nodes import Declared, Expression, Op
from porter.frontends.c.syntax.scalars import integer_value
from porter.frontends.c.syntax.tree import syntax_of, unit_of
from porter.frontends.c.syntax.types import Types
from porter.frontends.c.syntax.uses import sites_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project
from porter.vendors.types import types_in, types_in_sight

_QUERIES = {
    "cudaDevAttrComputeCapabilityMajor",
    "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
    "cuDeviceComputeCapability",
}
TRIGGERS = {"major", *_QUERIES}

CAPABILITY = Rule(
    "MEAN102",
    "compute-capability",
    Severity.REVIEW,
    why="On AMD, `major` and `minor` number AMD's own generations: gfx90a gives 9.0, as an H100 does. A test "
    "for an NVIDIA feature then passes whether or not the GPU has it.",
    before="bool has_tensor_cores(const cudaDeviceProp &device) { return device.major >= 7; }",
    by_hand="Test the feature itself, through `hipDeviceProp_t` or `gcnArchName`, or decide by platform.",
)

_PROPERTIES = {"cudaDeviceProp", "hipDeviceProp_t"}
_STREAMS = ("cout", "cerr", "clog")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
# Every AMD GPU that ROCm supports has what NVIDIA's had up to this generation, and reports a higher number.
_LAST_HARMLESS_GENERATION = 6
_NO_DEVICE = 99  # and above: CUDA's emulation mode used to report 9999


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    syntax, types = syntax_of(unit), types_in(unit, project)
    queries = filter(None, map(syntax.name_at, unit.uses(_QUERIES)))
    offsets = [each.start for each in queries if (each.call or "cuDevice" not in each.name) and not _only_printed(each)]
    for site in unit.sites({"major"}, unit.seen_code):
        member = syntax.name_at(site) if unit.is_member(site.start) else None
        if member and _decides(member) and _is_of_a_device(unit, project, types, member):
            offsets.append(site.start)
    # A chain of tests on neighbouring lines is one decision.
    lines = {unit.locate(offset)[0]: offset for offset in sorted(offsets, reverse=True)}
    for offset in (offset for line, offset in lines.items() if not _continues_a_chain(unit, offset, line, lines)):
        message = f"{project.site.architecture} reports AMD's generation here, which says nothing of NVIDIA's features"
        yield CAPABILITY.at(unit, offset, message, subject="compute capability")


def _continues_a_chain(unit: CUnit, offset: int, line: int, lines: Container[int]) -> bool:
    return line - 1 in lines and unit.code[slice(*unit.line_at(offset))].lstrip("} \t").startswith("else")


def _is_of_a_device(unit: CUnit, project: Project, types: Types, member: Expression) -> bool:
    """An object of unknown type counts where CUDA's struct is in sight, unless it is declared with another name."""
    objects = types.objects(member)
    if objects != [UNKNOWN]:
        return any(each.is_one_of(_PROPERTIES) for each in objects)
    declarations = types.meanings(member.operands[0].bare)
    is_other = any(each.type.name not in ("auto", "decltype", "") for each in declarations)
    return "prop" in member.text.lower() or (not is_other and not _PROPERTIES.isdisjoint(types_in_sight(unit, project)))


def _decides(value: Expression) -> bool:
    """False where it is only printed, copied or set, or tested for a generation that every GPU has."""
    user, other = value.user, value.other_operand
    if value.is_written or _is_printed(value):
        return False
    if not isinstance(user, Expression):
        return True
    if user.operator == "=" and other:
        return other.kind is not Op.MEMBER or other.name != "major"
    bound = integer_value(other.text) if other and user.operator in _MIRRORED else None
    if bound is None:
        return True
    comparison = user.operator if user.start == value.start else _MIRRORED[user.operator]
    return _LAST_HARMLESS_GENERATION < bound + (comparison in (">", "<=")) < _NO_DEVICE


def _is_printed(value: Expression) -> bool:
    while isinstance(user := value.user, Expression) and user.kind is Op.BINARY and user.operator in ("+", "*"):
        value = user
    if call := value.argument_of:
        # Counting cores by the samples' table only ranks or describes devices.
        return "print" in call.name or call.name.lower().startswith("log") or "SMVer2" in call.name
    output = value.operand_of(Op.BINARY, "<<")
    while output and output.operator == "<<":
        output = output.operands[0]
    return output is not None and (output.name in _STREAMS or output.name.lower().startswith("log"))


def _only_printed(query: Expression) -> bool:
    """Whether the variable that a query fills is used for nothing but output."""
    call = query.call or query.argument_of
    answer = call.arguments[0] if call and call.arguments else None
    function = syntax_of(unit_of(query)).function_at(query.start)
    if not call or not answer or answer.operator != "&" or answer.operands[0].kind is not Op.NAME or not function:
        return False
    return unit_of(query).derived(_last_decision, function, answer.operands[0].name) < call.end


def _last_decision(unit: CUnit, function: Declared, variable: str) -> int:
    sites = (each for each in unit.derived(sites_of, variable) if function.span.holds(each.start))
    return max((each.start for each in filter(None, map(syntax_of(unit).name_at, sites)) if _decides(each)), default=0)
