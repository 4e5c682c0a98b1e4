"""The lines of a build file that do something."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.words import Word
from porter.ir.source import Language, Source
from porter.toolchain.amd_builds import builds_for_amd
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project

_LINE = r"(?m)^[ \t]*(?!#|dnl\b)((?:[^\\\n]+|\\\r?\n|\\)+)"
_SHOWN_TEXT = r"""(?m)^[ \t]*cat[ \t]*<<-?[ \t]*['"]?(\w+)['"]?\r?\n(?:.*\n){0,500}?[ \t]*\1\b"""
BEFORE_A_PROGRAM = re.compile(r"\w+=.*|time|srun|s?ccache|exec|env|then|else|do|if|!", re.S)


def lines_of(unit: Source) -> Iterator[Word]:
    """Continued lines are one, and a comment at the end is left off."""
    live = re.sub(_SHOWN_TEXT, lambda match: " " * len(match[0]), unit.text) if "<<" in unit.text else unit.text
    for match in re.compile(_LINE).finditer(live, unit.start):
        text = re.split(r"\s#", match[1])[0].rstrip()
        if text and not text.lstrip().startswith("#"):
            yield Word(match.start(1), match.start(1) + len(text), text)


def program_among(words: list[Word]) -> Word | None:
    """The word of a shell command that names its program."""
    return next((word for word in words if not BEFORE_A_PROGRAM.fullmatch(word.text)), None)


def has_work(unit: Source, project: Project) -> bool:
    use = project.shared(BuildNeeds)
    if builds_for_amd(unit.text) or not (use.wants_hip or use.wants_offload):
        return False
    if unit.language is not Language.SCRIPT or "porter_nvcc.sh" in unit.text:
        return True
    # Where there is a script for each machine, users take the one for AMD.
    folders = {os.path.dirname(unit.path), "" if project.root == "." else project.root}
    return not project.switches.of_vendors and folders.isdisjoint(project.shared(_folders_for_amd))


def _folders_for_amd(project: Project) -> set[str]:
    units = project.units(Language.SCRIPT, Language.MAKE, Language.CMAKE)
    return {os.path.dirname(unit.path) for unit in units if builds_for_amd(unit.text)}
