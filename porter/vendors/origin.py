"""Tells the HIP that porter wrote, which keeps CUDA's meanings, from HIP that was written by hand."""

import re
from collections.abc import Iterable

from porter.vendors.project import Project

AMD_HEADER = re.compile(r"(?:hip\w*|roc(?:blas|fft|rand|sparse|solver|prim|tracer|wmma)|rccl)/")


def is_porters(project: Project, path: str) -> bool:
    """Whether porter put a file's includes of HIP there."""
    return path in project.shared(_porters_files)


def hand_written_headers(project: Project, paths: Iterable[str]) -> set[str]:
    """What these files include from outside the project, less the AMD headers that porter put there."""
    index, ours = project.index, project.shared(_porters_files)
    if not ours:
        return index.external_headers(paths)
    files = index.with_external_headers.intersection(paths)
    others = {header for header in index.external_headers(files & ours) if not AMD_HEADER.match(header)}
    return index.external_headers(files - ours) | others


def _porters_files(project: Project) -> set[str]:
    """Those that a record lists. A support file's include also tells, in a file that was moved or has no record."""
    index = project.index
    with_support = {path for path in index.paths if any(map(project.support.owns, index.external_headers([path])))}
    return project.records.ported | (with_support - project.records.hand_written)
