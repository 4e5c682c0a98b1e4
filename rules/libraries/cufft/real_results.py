"""Complex-to-real transforms of a spectrum that may not be that of a real signal."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project

TRIGGERS = {"cufftExecC2R", "cufftExecZ2D"}
LANGUAGES = {Language.C}

IMAGINARY_NYQUIST = Rule(
    "FFT800",
    "fft-imaginary-nyquist",
    Severity.NOTE,
    why="A real signal's zero and Nyquist terms have no imaginary part. Both libraries require that, but cuFFT "
    "mostly ignores one, and rocFFT mixes it into every result. A derivative, which multiplies by i, leaves one. "
    "The finding is `review` in a file that multiplies by i.",
    before="void back(cufftHandle plan, cufftComplex *modes, float *values) { cufftExecC2R(plan, modes, values); }",
    by_hand="Set the Nyquist terms of a derivative to zero before the transform.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    calls = list(vendor_calls(unit, project, TRIGGERS))
    if calls and (line := _line_that_multiplies_by_i(unit)):
        for call in calls:
            message = (
                f"line {line} multiplies by i: zero the Nyquist terms, whose imaginary part rocFFT does not ignore"
            )
            yield IMAGINARY_NYQUIST.at(unit, call.name.start, message, severity=Severity.REVIEW, library="cufft")
    elif calls:
        message = "rocFFT does not ignore an imaginary part in the zero and Nyquist terms"
        yield IMAGINARY_NYQUIST.at(unit, calls[0].name.start, message, subject=calls[0].name.name, library="cufft")


def _line_that_multiplies_by_i(unit: CUnit) -> int | None:
    """Where a real part is made from an imaginary part alone, with a change of sign."""
    for function in syntax_of(unit).functions():
        for node in function.walk():
            real = _real_part_given(node) if isinstance(node, Expression) else None
            parts = [each for each in real.walk() if isinstance(each, Expression)] if real else []
            members = {each.name for each in parts if each.kind is Op.MEMBER and not _is_of_a_thread(each)}
            if members == {"y"} and any(each.kind is Op.PREFIX and each.operator == "-" for each in parts):
                return unit.locate(node.start)[0]
    return None


def _real_part_given(expression: Expression) -> Expression | None:
    operands = expression.operands
    if expression.kind is Op.CALL and expression.name.startswith("make_") and len(expression.arguments) == 2:
        return expression.arguments[0]
    is_assigned = expression.kind is Op.ASSIGNMENT and operands[0].kind is Op.MEMBER and operands[0].name == "x"
    return operands[-1] if is_assigned else None


def _is_of_a_thread(member: Expression) -> bool:
    return member.operands[0].text in ("threadIdx", "blockIdx", "blockDim", "gridDim")
