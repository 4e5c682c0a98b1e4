"""Environment modules of NVIDIA's software."""

import re
from collections.abc import Iterator

from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._lines import first_of_each

LANGUAGES = {Language.SCRIPT}
TRIGGERS = {"module", "ml"}

NVIDIA_MODULE = Rule(
    "JOB102",
    "nvidia-module",
    Severity.REVIEW,
    why="An AMD machine has no module for NVIDIA's toolkit, compilers or libraries. ROCm's module holds their twins.",
    before="module load gcc cuda/12.4",
    by_hand="Load the modules that the message names instead.",
    example_file="job.sh",
)

_LOAD = r"(?<![\w./-])(?:module[ \t]+(?:load|add|swap[ \t]+\S+|switch[ \t]+\S+)|ml)[ \t]+((?:[^\n#;&|\\]|\\\r?\n)+)"
_NVIDIAS = r"(?i)(?<![a-z])(?<!no)(?:cuda|nvhpc|nvidia|pgi\b|cudnn|nccl|nsight)"


def check(unit: Source, project: Project) -> Iterator[Finding]:
    site = project.site
    advice = f"on {site.name} load {site.filled(' '.join(site.modules)) or 'ROCm'}"
    for match in first_of_each(unit, _LOAD):
        words = unit.quote(*match.span(1)).split()
        names = [word for word in words if re.search(_NVIDIAS, word) and not word.startswith("-")]
        if names and words[0] not in ("unload", "rm", "avail", "spider", "show"):
            yield NVIDIA_MODULE.at(unit, match.start(), f"module {', '.join(names)} is for NVIDIA: {advice}")
