"""Finds the HIP twin of a file or folder that serves NVIDIA's GPUs, in a code with a back end for each vendor."""

import os
import re

from porter.paths import start_of
from porter.project.view import ProjectView

_LIBRARY = "(?=blas|fft|rand|sparse|solver)"
_NVIDIA_IN_A_NAME = re.compile(rf"cuda|CUDA|Cuda|nvidia|NVIDIA|cu{_LIBRARY}")
_AMD_IN_A_NAME = rf"(?:hip|rocm|amd|roc{_LIBRARY})"
_SOURCE_SUFFIXES = (".hip", ".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx")
_MOST_FILES_READ = 20


def hip_twin(project: ProjectView, path: str, top: str) -> str | None:
    """Such as hip/ for cuda/copy.cu, or copy.hip for copy.cu. Only names below the folder `top` count."""
    if not (path.endswith((".cu", ".cuh")) or _NVIDIA_IN_A_NAME.search(path)):
        return None
    return project.shared(_twin_at_or_above, path, os.path.abspath(top))


def _twin_at_or_above(project: ProjectView, path: str, top: str) -> str | None:
    if not os.path.basename(path) or os.path.abspath(path) == top:
        return None
    return _twin_beside(project, path) or project.shared(_twin_at_or_above, os.path.dirname(path), top)


def _twin_beside(project: ProjectView, path: str) -> str | None:
    folder, name = os.path.split(path)
    entries = project.shared(_amd_entries, os.path.abspath(folder))
    if not entries:
        return None
    stem, suffix = (name, "") if os.path.isdir(path) else os.path.splitext(name)
    twins = []
    if _NVIDIA_IN_A_NAME.search(stem):
        twins = entries.get(_NVIDIA_IN_A_NAME.sub("*", stem).lower(), [])
    elif suffix in (".cu", ".cuh"):
        twins = [each for key in (stem.lower(), f"{stem.lower()}_*") for each in entries.get(key, [])]
    for twin in (os.path.join(folder, each) for each in twins if each != name):
        if _is_twin(os.path.abspath(twin), os.path.abspath(path)):
            return twin
    return None


def _amd_entries(_: ProjectView, folder: str) -> dict[str, list[str]]:
    """Those that have AMD in their name, by their stem with a star in its place."""
    entries: dict[str, list[str]] = {}
    try:
        names = sorted(name for name in os.listdir(folder) if re.search(_AMD_IN_A_NAME, name.lower()))
    except OSError:
        return {}
    for name in names:
        stem = re.sub(r"(?:\.hip)?(?:\.[a-z]+)?$", "", name.lower(), count=1)
        for key in {stem, re.sub(_AMD_IN_A_NAME, "*", stem)}:
            entries.setdefault(key, []).append(name)
    return entries


def _is_twin(twin: str, original: str) -> bool:
    if not os.path.isdir(original):
        return twin.endswith(_SOURCE_SUFFIXES) and _uses_hip(twin)
    sources = _sources_in(twin)
    # A few HIP files beside many CUDA ones are the start of a port, or a shim over the CUDA sources.
    return len(sources) * 2 > len(_sources_in(original)) and any(map(_uses_hip, sources[:_MOST_FILES_READ]))


def _sources_in(folder: str) -> list[str]:
    paths = (os.path.join(at, name) for at, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.endswith(_SOURCE_SUFFIXES))


def _uses_hip(path: str) -> bool:
    signs = rb"include\s*[<\"]hip|\bhip[A-Z]\w+\s*\(|__global__"
    return path.endswith(".hip") or bool(re.search(signs, start_of(path)))
