"""Checks by a plain text search that porter reads or lists every file with GPU code."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from porter.engine.analysis import analyse
from porter.paths import lies_in
from porter.settings import Settings

# On purpose not porter's own patterns.
_GPU_CODE = (
    rb"__global__|__device__|threadIdx\.|cudaMalloc|cudaMemcpy|cudaFree|cuLaunchKernel|cublasCreate|cufftPlan|hipMalloc"
    rb"|#\s*pragma\s+acc|!\$acc|!\$ACC|!\$cuf|use\s+cudafor|USE\s+cudafor|omp target|OMP TARGET|__kernel void"
)
_CLUES = (b"__", b"Idx", b"cu", b"acc", b"ACC", b"target", b"TARGET", b"hipM")
_LARGEST = 16 << 20


def passed_over(folder: Path) -> Iterator[str]:
    start = os.getcwd()
    os.chdir(folder)
    try:
        analysis = analyse(["."], Settings(), packs_for=lambda unit, project: [])
        known = {*analysis.project.files, *(finding.path for finding in analysis.findings)}
        folders = [path for path in known if os.path.isdir(path)]
        for path in sorted(Path().rglob("*")):
            if str(path) in known or ".git" in path.parts or path.is_symlink() or not path.is_file():
                continue
            text = path.read_bytes() if path.stat().st_size < _LARGEST else b""
            may_match = b"\0" not in text and any(clue in text for clue in _CLUES)
            found = re.search(_GPU_CODE, text) if may_match else None
            if found and not any(lies_in(str(path), each) for each in folders):
                yield f"{path} has `{found[0].decode()}`, and is neither read nor listed"
    finally:
        os.chdir(start)
