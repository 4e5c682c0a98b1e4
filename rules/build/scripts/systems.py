"""Each build system's own way of asking for CUDA, and its way of asking for HIP."""

import os
import re
from collections.abc import Iterator

from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.tables import table_beside
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

from ._lines import has_work, lines_of

LANGUAGES = {Language.BUILD}

SYSTEM = Rule(
    "BUILD103",
    "build-system",
    Severity.MANUAL,
    why="This build system asks for CUDA in its own way. porter does not rewrite it.",
    before="project('solver', 'cpp', 'cuda')",
    by_hand="Do what the message says. Host code that calls HIP needs `-I$ROCM_PATH/include "
    "-D__HIP_PLATFORM_AMD__`, and the program links with `-L$ROCM_PATH/lib -lamdhip64`.",
    example_file="meson.build",
)


def check(unit: Source, project: Project) -> Iterator[Finding]:
    name = os.path.basename(unit.path).lower()
    rows = table_beside(__file__, "systems.tsv")
    advice = {pattern: message for endings, pattern, message in rows if name.endswith(tuple(endings.split()))}
    if not advice or not project.shared(BuildNeeds).wants_hip or not has_work(unit, project):
        return
    said = set()
    for line in lines_of(unit):
        for pattern, message in advice.items():
            if pattern not in said and re.search(pattern, line.text):
                said.add(pattern)
                yield SYSTEM.at(unit, line.start, project.site.filled(message), subject=name)
