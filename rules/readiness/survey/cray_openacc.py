"""A build that already runs the code's OpenACC on AMD's GPUs, with Cray's compiler."""

import re
from collections.abc import Iterator

from porter.ir.findings import Fact
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._evidence import fact, is_commented_out

LANGUAGES = {Language.MAKE, Language.CMAKE, Language.BUILD, Language.SCRIPT}
TRIGGERS = {"acc", "hacc"}

_CRAYS_SWITCH = re.compile(r"(?<![\w.-])-h ?acc(?![\w.-])")
_FOR_AMD = re.compile(r"(?i)craype-accel-amd|gfx9\w\w|amdgcn|rocm|\b(?:lumi|frontier|dardel|crusher|setonix)\b")


def check(unit: Source, project: Project) -> Iterator[Fact]:
    switches = (each for each in _CRAYS_SWITCH.finditer(unit.text) if not is_commented_out(unit, each.start()))
    if (switch := next(switches, None)) and _FOR_AMD.search(f"{unit.path}\n{unit.text}"):
        yield fact("back-end", "openacc", unit, switch.start())
