"""Members that NVIDIA's structs have and AMD's twins lack."""

from collections.abc import Iterator
from functools import cache

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Site
from porter.tables import table_beside
from porter.vendors.catalog import release
from porter.vendors.project import Project

MISSING_MEMBER = Rule(
    "LIB107",
    "no-amd-member",
    Severity.MANUAL,
    why="AMD's twin of this struct has no such member, or not in the ROCm release that the target runs.",
    before="int numa_node(const cudaDeviceProp &device) { return device.hostNumaId; }",
    by_hand="Use the nearest member of AMD's struct, or keep the line for NVIDIA under `#ifndef __HIP_PLATFORM_AMD__`.",
)

_DISTINCTIVE_LENGTH = 16  # a longer name is hardly a member of some other struct too


@cache
def _owners() -> dict[str, dict[str, str]]:
    """For each member: the types that have it, each with the first ROCm release that has it too."""
    owners: dict[str, dict[str, str]] = {}
    for type_name, member, since in table_beside(__file__, "members.tsv"):
        owners.setdefault(member, {})[type_name] = since
    return owners


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for member in sorted(unit.words & _owners().keys()):
        for type_name, since in _owners()[member].items():
            api = project.catalog.api(type_name)
            if not api or not api.exists_in(project.rocm) or (since and release(since) <= release(project.rocm)):
                continue
            if sites := _uses(unit, project, member, {api.name, api.target}):
                lack = f"has {member} only from ROCm {since}" if since else f"has no member {member}"
                for site in sites:
                    subject = f"{api.name}::{member}"
                    yield MISSING_MEMBER.at(unit, site.start, f"{api.target} {lack}", subject=subject, library=api.pack)
                break


def _uses(unit: CUnit, project: Project, member: str, spellings: set[str]) -> list[Site]:
    is_distinctive = len(member) > _DISTINCTIVE_LENGTH
    if not is_distinctive and spellings.isdisjoint(unit.words):
        return []
    sites = [site for site in unit.sites({member}, unit.seen_code) if unit.is_member(site.start)]
    if is_distinctive and sites:
        named = project.digests(project.index.visible_from(unit), _table_names_in, project)
        return sites if any(spellings & names for names in named) else []
    variables = variables_of(unit, *sorted(spellings))
    return [site for site in sites if _object_of(unit, site) in variables]


def _table_names_in(unit: CUnit, project: Project) -> set[str]:
    return (unit.words & project.catalog.names) | (unit.words & project.catalog.targets)


def _object_of(unit: CUnit, member: Site) -> str:
    end = lexer.skip_space_back(unit.code, member.start)
    return lexer.word_before(unit.code, end - (2 if unit.code.endswith("->", 0, end) else 1))
