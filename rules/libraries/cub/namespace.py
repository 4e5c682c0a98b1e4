"""Moves CUB's names into hipCUB's namespace."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.names import sees_library
from porter.vendors.namespaces import member_after, missing_member
from porter.vendors.project import Project
from porter.vendors.styles import spelling

NAMESPACE = Rule(
    "CUB101",
    "cub-namespace",
    Severity.AUTOMATIC,
    why="hipCUB has CUB's classes in the namespace hipcub. It runs on rocPRIM on AMD, and on CUB on NVIDIA.",
    before="#include <cub/cub.cuh>\nusing Reduce = cub::BlockReduce<float, 256>;",
    after="using Reduce = hipcub::BlockReduce<float, 256>;",
)
MISSING = Rule(
    "CUB102",
    "not-in-hipcub",
    Severity.MANUAL,
    why="hipCUB lacks CUB's internals and its newest algorithms.",
    before="#include <cub/cub.cuh>\nusing State = cub::ScanTileState<int>;",
    by_hand="Do what the message says.",
)

_NAMED_AS_NAMESPACE = re.compile(r"\bnamespace\s+(\w+\s*=\s*)?(::\s*)?$")
_NESTED = re.compile(r"[\w>]::$")
# After `using namespace cub`, only these are distinctive enough to be surely CUB's.
_COLLECTIVE = re.compile(r"(Device|Block|Warp)[A-Z][a-z]\w+(?=\s*(::|<))")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    sites = [site for site in unit.uses(("cub", "hipcub")) if _is_namespace(unit, site)]
    if not sites or not _means_the_library(unit, project):
        return
    for site in sites:
        member = member_after(unit, site)
        if site.name == "cub":
            subject = f"cub::{member.name}" if member else "cub"
            written = spelling(project, "cub", "hipcub")
            yield NAMESPACE.at(
                unit,
                site.start,
                "cub -> hipcub",
                written.over(site),
                needs=written.needs,
                subject=subject,
                library="cub",
            )
        if member:
            yield from missing_member(MISSING, unit, project, "cub", member)
    if any(member_after(unit, site) is None for site in sites):
        for match in _COLLECTIVE.finditer(unit.seen_code):
            if not re.match(r"[\w:.>]", unit.code[match.start() - 1]):
                yield from missing_member(MISSING, unit, project, "cub", Site(*match.span(), match[0]))


def _is_namespace(unit: CUnit, site: Site) -> bool:
    before = unit.code[max(site.start - 80, 0) : site.start]
    return bool((member_after(unit, site) or _NAMED_AS_NAMESPACE.search(before)) and not _NESTED.search(before))


def _means_the_library(unit: CUnit, project: Project) -> bool:
    """Thrust's headers bring in CUB, and a header that is checked alone shows no includes."""
    files = project.index.compiled_with(unit.path)
    return sees_library(project, files, "cub") or not project.index.declares("cub")
