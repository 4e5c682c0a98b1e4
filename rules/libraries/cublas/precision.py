"""Math modes and compute types that compile against hipBLAS, and that rocBLAS refuses when the program runs."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project
from porter.vendors.styles import spelling

PRECISION = Rule(
    "BLAS103",
    "blas-precision-mode",
    Severity.AUTOMATIC,
    why="rocBLAS returns NOT_SUPPORTED for TF32, tensor-op and pedantic modes, and hipBLAS takes no data type "
    "as a compute type. AMD builds get the plain mode of full precision; NVIDIA builds keep theirs.",
    before="void fast(cublasHandle_t h) { cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH); }",
    after="void fast(hipblasHandle_t h) { hipblasSetMathMode(h, porter_math_mode(HIPBLAS_TF32_TENSOR_OP_MATH)); }",
    by_hand="Where a macro or a template passes the arguments on, give AMD builds a plain mode yourself.",
    changes_meaning=True,
)

_GEMMS = [f"cublasGemm{batching}Ex{width}" for batching in ("", "Batched", "StridedBatched") for width in ("", "_64")]
# For each function: the position of the argument, and the support function that converts it.
_ARGUMENTS = {
    "cublasSetMathMode": (1, "math_mode"),
    "cublasLtMatmulDescCreate": (1, "compute_type"),
    **dict.fromkeys(_GEMMS, (-2, "compute_type")),
}
TRIGGERS = set(_ARGUMENTS)

_SUPPORTED = re.compile(r"CUBLAS_(COMPUTE_\d+[FI]|DEFAULT_MATH)")
_DATA_TYPE = re.compile(r"CUDA_[RC]_(16F|32F|64F|32I)")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, _ARGUMENTS):
        position, section = _ARGUMENTS[call.name.name]
        if len(call.arguments) < 2 or unit.forwards_arguments(call):
            message = f"these arguments cannot be counted: check that rocBLAS accepts the {section.replace('_', ' ')}"
            yield PRECISION.at(
                unit, call.name.start, message, severity=Severity.REVIEW, subject=call.name.name, library="cublas"
            )
            continue
        argument = call.arguments[position]
        text = unit.code[slice(*argument)]
        if _SUPPORTED.fullmatch(text) or text.startswith("porter_"):
            continue
        if data_type := _DATA_TYPE.fullmatch(text):
            written = spelling(project, f"CUBLAS_COMPUTE_{data_type[1]}")
            edits, needs = [Edit(*argument, written.text)], list(written.needs)
        else:
            edits, needs = Edit.around_argument(argument, f"porter_{section}("), [f"cublas/{section}"]
        message = f"pass a {section.replace('_', ' ')} that rocBLAS accepts"
        yield PRECISION.at(unit, argument.start, message, edits, needs=needs, subject=call.name.name, library="cublas")
