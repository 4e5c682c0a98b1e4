"""Looks for GPU code in files that no front end reads."""

import os
import re
from itertools import islice
from typing import NamedTuple

from porter.ir.source import BYTE_EXACT
from porter.paths import start_of

_SAMPLE_BYTES = 4 << 10
_MOST_BYTES = 1 << 20
_MOST_ENTRIES_IN_A_FOLDER = 2000
_NUMERIC = b"0123456789+-.,eE \t\r\n"
# By a lower-case text that the file must hold, which is far quicker to look for than the pattern.
_SIGNS = {
    "__": r"__(?:global|device|shared|kernel)__|__kernel\s+void|__syncthreads\s*\(|__(?:shfl|ballot)\w*\s*\(",
    "idx": r"\b(?:thread|block)Idx(?:\(\))?\.[xyz]\b",
    "<<<": r"\w\s*<<<[^<>\n;]+,[^<\n;]+>>>\s*\(",
    "cuda": r"\bcuda[A-Z][a-z]\w+\s*\(|include\s*[<\"]cuda|(?i:\buse\s+cudafor)|\b(?:using|import)\s+CUDA\b|@cuda\b"
    r"|\b(?:import|from)\s+pycuda|numba\W+(?:import\s+)?cuda",
    "cu": r"\bcu(?:blas|fft|rand|sparse|solver|dnn|Mem|Launch|Module|Ctx)[A-Z]\w*\s*\(|\bimport\s+cupy",
    "acc": r"(?im)^[ \t]*(?:#[ \t]*pragma[ \t]+acc|[!c*]\$acc)\b",
    "$cuf": r"(?i)!\$cuf\b",
    "attributes": r"(?i)\battributes\s*\(\s*(?:global|device)\b",
    "target": r"(?im)^[ \t]*(?:#[ \t]*pragma[ \t]+|[!c*]\$)omp[ \t]+target\b|^\.target[ \t]+sm_",
    "hip": r"\bhip(?:Malloc|Memcpy|Launch)\w*\s*\(|include\s*[<\"]hip/",
    "gpuarray": r"\bgpuArray\b",
}


class Sighting(NamedTuple):
    """The first GPU code in a file."""

    path: str
    text: str  # the file, as far as it was read
    offset: int
    word: str


def gpu_code_in(path: str) -> Sighting | None:
    sample = start_of(path, _SAMPLE_BYTES)
    is_table_of_numbers = len(sample.translate(None, _NUMERIC)) * 8 < len(sample)
    if b"\0" in sample or is_table_of_numbers:
        return None
    content = sample if len(sample) < _SAMPLE_BYTES else start_of(path, _MOST_BYTES)
    text, lower = content.decode(BYTE_EXACT), content.lower().decode(BYTE_EXACT)
    matches = (re.search(pattern, text) for clue, pattern in _SIGNS.items() if clue in lower)
    first = min(filter(None, matches), key=lambda match: match.start(), default=None)
    return first and Sighting(path, text, first.start(), " ".join(first[0].split()).rstrip("( "))


def files_below(folder: str) -> list[str]:
    """Those nearest the top. The folder may be a whole disk, so the search is cut short."""
    paths: list[str] = []
    pending = [folder]
    entries_left = _MOST_ENTRIES_IN_A_FOLDER
    while pending and entries_left:
        try:
            entries = sorted(islice(os.scandir(pending.pop(0)), entries_left), key=lambda entry: entry.name)
        except OSError:
            continue
        entries_left -= len(entries)
        paths += [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]
        pending += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False) and entry.name[0] != "."]
    return paths
