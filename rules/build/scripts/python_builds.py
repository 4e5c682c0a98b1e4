"""Points setup.py, and other build scripts in Python, at the stand-in for nvcc."""

import os
import re
import tokenize
from collections.abc import Iterator

from porter.frontends.python.tokens import Token, first_statement, tokens_of
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.ir.source import Language, Source
from porter.toolchain import toolkit
from porter.vendors.project import Project

from ._stand_in import System, fix, is_to_port, path_to

LANGUAGES = {Language.BUILD, Language.PYTHON}

PYTHON = Rule(
    "BUILD732",
    "build-python",
    Severity.AUTOMATIC,
    why="On AMD, the script finds a stand-in for CUDA's toolkit, whose nvcc and libraries are ROCm's.",
    before='subprocess.run(["nvcc", "-arch=sm_80", "solver.cu"])',
    after='porter_gpu.find_toolkit(architecture="gfx90a")',
    example_file="setup.py",
)
PYTORCH = Rule(
    "BUILD733",
    "build-pytorch",
    Severity.AUTOMATIC,
    why="PyTorch for ROCm ports PyTorch's own names and runs hipcc, but hands it nvcc's flags as they are. "
    "porter_gpu.py translates them.",
    before='CUDAExtension("solver", ["solver.cu"], extra_compile_args={"nvcc": ["--use_fast_math"]})',
    after='porter_gpu.adapt_pytorch(architecture="gfx90a")',
    example_file="setup.py",
)

_SECTION = "nvcc/environment"
_NAMES_TOOLKIT = re.compile(r"""(?:["'/]|\bwhich )nvcc(?:\s|["'])|["'](?:-l)?cu(?:dart|blas|fft)["']""")
_WRITES_MAKEFILE = re.compile(r"""(?i)open\([^\n]*(?:makefile|\.mk)["'][^\n]*["']w""")


def check(unit: Source, project: Project) -> Iterator[Finding]:
    if not is_to_port(unit, project, System.PYTHON):
        return
    tokens = unit.derived(tokens_of)
    is_pytorch = any(token.text == "CUDAExtension" for token in tokens)
    texts = (token for token in tokens if token.kind != tokenize.NAME)
    use = next((token for token in texts if _NAMES_TOOLKIT.search(token.text)), None)
    if not (use or is_pytorch):
        return
    start = first_statement(unit)
    edits = list(_toolkit_folders(tokens))
    if "porter_gpu" not in unit.words:
        lines = _setting_up(unit, project, "adapt_pytorch" if is_pytorch else "find_toolkit")
        edits.append(Edit.insert(start, lines, Rank.DEFINITIONS))
    message = "on AMD, nvcc's flags are translated" if is_pytorch else "on AMD, this script finds the stand-in for nvcc"
    finding = fix(PYTORCH if is_pytorch else PYTHON, unit, project, start, message, edits)
    yield finding._replace(needs=(*finding.needs, _SECTION))
    if use and _WRITES_MAKEFILE.search(unit.text) and not project.paths(Language.MAKE):
        message = "this script writes a Makefile that runs nvcc: have it include porter_gpu.mk"
        yield PYTHON.at(unit, use.span.start, message, severity=Severity.MANUAL, needs=["make/stand_in"])


def _setting_up(unit: Source, project: Project, function: str) -> str:
    folder = "os.path.dirname(os.path.abspath(__file__))"
    if relative := os.path.dirname(path_to(unit, project, _SECTION)):
        folder = f'os.path.join({folder}, "{relative}")'
    return (
        "# Builds for the GPUs whose toolkit it finds. HIP_PLATFORM=amd or HIP_PLATFORM=nvidia chooses.\n"
        f"import os, sys\nsys.path.append({folder})\nimport porter_gpu\n"
        f'porter_gpu.{function}(architecture="{project.site.architecture}")\n\n'
    )


def _toolkit_folders(tokens: list[Token]) -> Iterator[Edit]:
    for index, token in enumerate(tokens[1:-1], 1):
        neighbours = (tokens[index - 1], tokens[index + 1])
        is_alone = token.kind == tokenize.STRING and all(each.kind != tokenize.STRING for each in neighbours)
        is_path = re.match(r"""[rf]?["'](?:-[IL])?/""", token.text) and toolkit.FOLDER.search(token.text)
        if is_alone and is_path and tokens[index - 2].text != "in_toolkit":
            yield from Edit.around_argument(token.span, "porter_gpu.in_toolkit(")
