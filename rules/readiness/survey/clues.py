"""What the documentation says of GPUs. These are clues, and never change the verdict."""

import re
from collections.abc import Iterator

from porter.ir.findings import Fact
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._evidence import fact

LANGUAGES = {Language.DOCUMENT}

_TOPICS = {
    "CUDA": "CUDA Cuda cuda nvcc",
    "OpenACC": "OpenACC openacc",
    "HIP or ROCm": "HIP ROCm ROCM hipcc",
    "AMD GPUs": "MI100 MI200 MI210 MI250 MI250X MI250x MI300 MI300A MI300X gfx90a gfx942 LUMI Dardel",
    "OpenCL": "OpenCL",
    "SYCL": "SYCL",
    "Kokkos": "Kokkos",
    "RAJA": "RAJA",
    "GPUs": "GPU GPUs",
}
TRIGGERS = {word for words in _TOPICS.values() for word in words.split()}


def check(unit: Source, project: Project) -> Iterator[Fact]:
    for topic, words in _TOPICS.items():
        used = sorted(unit.words.intersection(words.split()))
        if used and (match := re.search(rf"\b(?:{'|'.join(used)})\b", unit.text, re.ASCII)):
            yield fact("clue", topic, unit, match.start())
