"""Replacing one of CUDA's names by its stand-in."""

from porter.frontends.c.placement import first_include_point, insert_line
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit
from porter.ir.source import Site
from porter.vendors.project import Project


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
