"""Out-of-place transforms whose input the program may read again."""

from bisect import bisect_right
from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Form, Node, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Site, Source, Span
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project

# cuFFT's complex-to-real transforms overwrite their input as well, so programs expect that.
TRIGGERS = {"cufftExecC2C", "cufftExecZ2Z", "cufftExecR2C", "cufftExecD2Z"}
LANGUAGES = {Language.C}

OVERWRITTEN_INPUT = Rule(
    "FFT101",
    "fft-overwrites-input",
    Severity.REVIEW,
    why="cuFFT keeps the input of an out-of-place complex or real-to-complex transform. rocFFT, which runs "
    "hipFFT's transforms on AMD, may use it as scratch space.",
    before="void spectrum(cufftHandle plan, float *signal, cufftComplex *out) { cufftExecR2C(plan, signal, out); }",
    by_hand="If the input is read after the transform, transform a copy of it.",
)

# By the start of a function's name: the position of the argument that it frees or overwrites.
_DISCARDING = {"cudaFree": 0, "cudaMemcpy": 0, "cudaMemset": 0, "cufftExec": 2}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, TRIGGERS):
        if len(call.arguments) < 3:
            continue
        source, destination = (syntax_of(unit).expression_over(argument).uncast for argument in call.arguments[1:3])
        if _spelling(source) != _spelling(destination) and not _is_discarded(source):
            yield finding(unit, call.name, call.arguments[1])


def finding(source: Source, transform: Site, buffer: Span) -> Finding:
    message = f"rocFFT may overwrite the input, {source.quote(*buffer)}; copy it if it is read again"
    subject = source.quote(transform.start, transform.end)
    return OVERWRITTEN_INPUT.at(source, transform.start, message, subject=subject, library="cufft")


def _spelling(buffer: Node) -> str:
    return "".join(buffer.text.split())


def _is_discarded(buffer: Expression) -> bool:
    """Whether the next thing done to the buffer, in the call's own block, is to free or overwrite it."""
    block = next(
        (each for each in buffer.ancestors() if isinstance(each, Statement) and each.kind is Form.BLOCK), buffer
    )
    following = block.children[bisect_right(block.children, buffer.start, key=lambda each: each.start) :]
    nodes = (node for statement in following if buffer.text in statement.text for node in statement.walk())
    mention = next((each for each in nodes if isinstance(each, Expression) and each.text == buffer.text), None)
    while mention and (cast := mention.operand_of(Op.CAST)):
        mention = cast
    if not mention or not (user := mention.argument_of):
        return False
    position = [each.bare for each in user.arguments].index(mention)
    return any(user.name.startswith(name) and position == wanted for name, wanted in _DISCARDING.items())
