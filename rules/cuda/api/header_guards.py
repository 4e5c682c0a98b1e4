"""Ports tests of NVIDIA's include guards, by which code asks whether a header has been included."""

from collections.abc import Iterator

from porter.frontends.c.preprocessor import Directive
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.catalog import Header
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling

GUARD = Rule(
    "CUDA114",
    "header-guard-test",
    Severity.AUTOMATIC,
    why="AMD's headers define other include guards, so the code under such a test would silently drop out.",
    before="#ifdef __DRIVER_TYPES_H__\nconst char *name_of(int error);\n#endif",
    after="#ifdef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H",
    by_hand="Where AMD's header has no guard, test a macro of your own.",
    changes_meaning=True,
)


def _rows_by_guard(project: Project) -> dict[str, Header]:
    return {guard: row for row in project.catalog.headers.values() for guard in row.guards.split()}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    rows = project.shared(_rows_by_guard)
    for site in unit.uses(unit.words & rows.keys()):
        row, directive = rows[site.name], unit.directive_at(site.start)
        is_own = any(macro.name == site.name for macro in unit.macros)
        if is_own or not directive or "if" not in directive.keyword or not row.target:
            continue
        guard = getattr(project.catalog.amd_headers.get(row.target), "guard", "")
        if site.name == "__VECTOR_TYPES_H__":
            yield from _vector_types(unit, directive, site)
        elif not guard:
            message = f"{site.name} is never defined on AMD, and {row.target} has no guard to test instead"
            yield GUARD.at(unit, site.start, message, severity=Severity.MANUAL, subject=site.name, library=row.pack)
        elif guard not in unit.code[slice(*directive.argument)]:
            edits = _either(unit, directive, site, guard) if keeps_cuda_spelling(project) else [Edit(*site[:2], guard)]
            yield GUARD.at(unit, site.start, f"{site.name} -> {guard}", edits, subject=site.name, library=row.pack)


def _vector_types(unit: CUnit, directive: Directive, site: Site) -> Iterator[Finding]:
    """Many of AMD's headers bring these types in without the runtime's. Code that defines its own must hear of it."""
    guard = "HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H"
    if guard not in unit.code[slice(*directive.argument)]:
        needs = ["vectors/host_alignment"] if "__align__" in unit.words else []
        edits = _either(unit, directive, site, guard)
        yield GUARD.at(
            unit, site.start, f"{site.name} -> {guard}", edits, needs=needs, subject=site.name, library="cuda"
        )


def _either(unit: CUnit, directive: Directive, site: Site, guard: str) -> list[Edit]:
    either = f"(defined({site.name}) || defined({guard}))"
    if directive.keyword.endswith("def"):
        start = unit.code.index(directive.keyword, directive.line.start)
        keyword = directive.keyword.removesuffix("def").removesuffix("n")
        negation = "!" if "ndef" in directive.keyword else ""
        return [Edit(start, site.end, f"{keyword} {negation}{either}")]
    start = unit.code.rfind("defined", directive.line.start, site.start)
    if start < 0 or unit.code[start + len("defined") : site.start].strip() not in ("", "("):
        return [Edit(site.start, site.end, either)]
    return [
        Edit(start, unit.code.index(")", site.end) + 1 if "(" in unit.code[start : site.start] else site.end, either)
    ]
