"""Plans that the program treats as the integers which they are in cuFFT."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Declared, Expression, Op
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.project import Project
from porter.vendors.types import constants_in, holders_of, types_in

LANGUAGES = {Language.C}

INTEGER_PLAN = Rule(
    "FFT102",
    "fft-plan-as-integer",
    Severity.MANUAL,
    why="A cuFFT plan is an int. A hipFFT plan is a pointer, which no number but 0 can stand for.",
    before="cufftHandle plan = -1;",
    by_hand="Use 0 for a plan that does not exist, or keep a flag beside it.",
)

_PLANS = {"cufftHandle", "hipfftHandle"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    holders = holders_of(unit, project, _PLANS)
    pairs: list[tuple[Declared | Expression, Expression | None, str]] = [
        *((each, each.initialiser, "=") for each in holders.declared),
        *((each, each.other_operand, getattr(each.user, "operator", "")) for each in holders.values),
    ]
    for plan, other, operator in pairs:
        number = (
            constants_in(unit, project).value(other) if operator in ("=", "==", "!=", "<", ">", "<=", ">=") else None
        )
        if operator == "=" and number is None and other and other.kind is Op.CALL:
            types = types_in(unit, project)
            if types.is_a(other, {"int"}) and not types.may_be(other, _PLANS) and types.may_be(plan, _PLANS):
                message = "a plan is a pointer in hipFFT, and does not fit in this int: keep it as a hipfftHandle"
                yield INTEGER_PLAN.at(unit, other.start, message, subject="cufftHandle", library="cufft")
        if number is not None and (number or operator[0] in "<>") and types_in(unit, project).may_be(plan, _PLANS):
            name = plan.name or unit.quote(*plan.span)
            message = f"{name} is a pointer in hipFFT, and cannot be negative; use 0 for no plan"
            yield INTEGER_PLAN.at(unit, plan.start, message, subject="cufftHandle", library="cufft")
