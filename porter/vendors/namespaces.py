"""The members of CUB's and Thrust's namespaces, which the tables list as `cub::Name`."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule
from porter.ir.source import Site
from porter.vendors.project import Project

_MEMBER = re.compile(r"\s*::\s*(\w+)")


def member_after(unit: CUnit, site: Site) -> Site | None:
    match = _MEMBER.match(unit.code, site.end)
    return Site(*match.span(1), match[1]) if match else None


def missing_member(rule: Rule, unit: CUnit, project: Project, namespace: str, member: Site) -> Iterator[Finding]:
    api = project.catalog.api(f"{namespace}::{member.name}")
    if api and not api.exists_in(project.rocm):
        message = f"{api.name} has no AMD twin. {project.catalog.advice(api)}"
        yield rule.at(unit, member.start, message, subject=api.name, library=api.pack)
