"""Where Fortran OpenACC meets the pitfalls that a site's profile lists for running it unported."""

import re
from collections.abc import Iterator

from porter.ir.findings import Fact
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._evidence import fact

LANGUAGES = {Language.FORTRAN}
TRIGGERS = {"acc"}

_PITFALLS = {
    "routine": r"\$acc[ \t]+routine\b(?![^\n!]*(?:\b(?:seq|vector|worker|gang)\b|&))",
    "members": r"\$acc\b[^\n!]*\b(?:copy(?:in|out)?|create)[ \t]*\([^\n!]*%",
}


def check(unit: Source, project: Project) -> Iterator[Fact]:
    for name, pattern in _PITFALLS.items():
        if match := re.search(pattern, unit.text, re.IGNORECASE):
            yield fact("flag", name, unit, match.start())
