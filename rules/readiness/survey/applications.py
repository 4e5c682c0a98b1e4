"""Well-known applications that already run on AMD's GPUs: the tree is one of them, or its scripts run one."""

import re
from collections.abc import Iterator

from porter.ir.findings import Fact
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._evidence import fact, is_commented_out, table

LANGUAGES = {Language.CMAKE, Language.BUILD, Language.SCRIPT}

_PROJECT_NAME = r"(?:project|PROJECT|AC_INIT)\s*\(\s*[\[\"']?([\w ]+)"


def check(unit: Source, project: Project) -> Iterator[Fact]:
    declared = re.search(_PROJECT_NAME, unit.text) if unit.language is not Language.SCRIPT else None
    for name, project_name, commands, route in table("applications"):
        if declared and project_name in (declared[1].lower().replace(" ", ""), declared[1].lower().partition(" ")[0]):
            yield fact("application", name, unit, declared.start(), route)
        elif unit.language is Language.SCRIPT and (offset := _first_run(unit, commands.split())) is not None:
            yield fact("application", name, unit, offset, route)


def _first_run(unit: Source, commands: list[str]) -> int | None:
    for command in commands:
        if command.partition(".")[0] in unit.words:
            for match in re.finditer(rf"(?<![^\s/]){re.escape(command)}(?!\S)", unit.text):
                if not is_commented_out(unit, match.start()):
                    return match.start()
    return None
