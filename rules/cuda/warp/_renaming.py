"""Replacing one of CUDA's names by its stand-in."""

import re

from porter.frontends.c import lexer
from porter.frontends.c.placement import first_include_point, insert_line
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit
from porter.ir.source import Site
from porter.vendors.project import Project


def qualifier_of(unit: CUnit, site: Site) -> tuple[int, str] | None:
    """Where `qualifier::` starts before a name, and the qualifier: empty for the global namespace."""
    end = lexer.skip_space_back(unit.code, site.start)
    if not unit.code.endswith("::", 0, end):
        return None
    match = re.search(r"(?:\w+|>)\Z", unit.code[max(end - 80, 0) : end - 2])
    word = match[0] if match and match[0] != "return" else ""
    return end - 2 - len(word), word


def is_tested(unit: CUnit, site: Site) -> bool:
    """Whether a name stands in a directive that asks if it is a macro, which CUDA's own never are."""
    directive = unit.directive_at(site.start)
    return directive is not None and directive.keyword not in ("define", "pragma")


def redefinition_edits(unit: CUnit, project: Project, site: Site, new_name: str, need: str) -> list[Edit]:
    """Lets the project's own `#define` of a name follow and replace the support file's."""
    directive = unit.directive_at(site.start)
    if not directive or directive.keyword != "define" or directive.argument.start != site.start:
        return []
    start = directive.line.start
    edits = [insert_line(unit, start, f"{unit.indent_at(start)}#undef {new_name}")]
    if start < unit.derived(first_include_point):
        edits += [edit._replace(start=start, end=start) for edit in project.support.include_edits(unit, [need])]
    return edits
