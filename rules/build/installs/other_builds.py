"""Points out where Make, Automake or Meson installs headers that include a support file."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.statements import Kind, statements_of
from porter.ir.findings import Finding, Severity
from porter.ir.source import Language, Source
from porter.paths import lies_in
from porter.vendors.project import Project

from ._needs import INSTALLED_SUPPORT, support_by_header

LANGUAGES = {Language.MAKE, Language.BUILD}

_IN_OTHER_BUILDS = r"(?m)^[ \t]*(?:(?!noinst)\w+_HEADERS\s*\+?=|install_headers\s*\(|install_subdir\s*\(.*include)"
_TAKES_HEADERS = r"(?i)\.(?:h|hh|hpp|hxx|cuh)\b|\binclude\b|header|hdr|\binc(?:lude)?_?dir"


def check(unit: Source, project: Project) -> Iterator[Finding]:
    needing = project.shared(support_by_header)
    below = sorted(path for path in needing if lies_in(path, os.path.dirname(unit.path)))
    offset = next(_header_installs(unit), None) if below else None
    if offset is not None and not any(name in unit.text for name in needing[below[0]]):
        header = next((path for path in below if "include/" in path or os.path.basename(path) in unit.text), below[0])
        message = f"if this installs {header}, it must also install {min(needing[header])}, which that includes"
        yield INSTALLED_SUPPORT.at(unit, offset, message, severity=Severity.REVIEW, subject="install")


def _header_installs(unit: Source) -> Iterator[int]:
    if unit.language is Language.BUILD:
        yield from (match.start() for match in re.finditer(_IN_OTHER_BUILDS, unit.text))
        return
    for statement in unit.derived(statements_of) if not unit.path.endswith(".in") else ():
        is_installing = statement.kind is Kind.RECIPE and statement.rule and "install" in statement.rule.name
        if (
            is_installing
            and re.search(_TAKES_HEADERS, statement.text)
            and not re.search(r"\b(?:rm|mkdir)\b", statement.text)
        ):
            yield statement.body.start
