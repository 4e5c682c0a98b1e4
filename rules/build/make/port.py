"""Makes a Makefile build for AMD, with one switch back to NVIDIA."""

from collections.abc import Iterator

from porter.frontends.make.statements import Kind, statements_of
from porter.ir.findings import Finding
from porter.ir.source import Source
from porter.vendors.project import Project

from ._build import build_of
from ._conditions import port_tests, probes
from ._hipfort import join_hipfort
from ._phrases import Phrases
from ._recipes import port_recipes
from ._rules import COMPILER, FLAGS, HIPFORT, HOST_FLAGS, LIBRARIES, LINKING, NOT_PORTED, OFFLOAD, PROBE
from ._switch import DEFINITIONS, definitions_for, is_ported

__all__ = [
    "COMPILER",
    "FLAGS",
    "HIPFORT",
    "HOST_FLAGS",
    "LIBRARIES",
    "LINKING",
    "NOT_PORTED",
    "OFFLOAD",
    "PROBE",
    "check",
]


def check(unit: Source, project: Project) -> Iterator[Finding]:
    build = build_of(unit, project)
    if build is None:
        return
    phrases = Phrases(unit, build)
    findings = list(probes(unit, build))
    for statement in unit.derived(statements_of):
        if statement.name in DEFINITIONS:
            continue
        own = list(phrases.port(statement)) if statement.kind in (Kind.ASSIGNMENT, Kind.RECIPE, Kind.EXPRESSION) else []
        findings += own
        if not any(finding.edits and finding.rule != FLAGS.code for finding in own):
            findings += port_tests(unit, build, statement)
    if not is_ported(unit):
        findings += port_recipes(unit, build)
    findings += join_hipfort(unit, build)

    edits = [edit for finding in findings for edit in finding.edits]
    values = {
        "architecture": project.site.architecture,
        "hip_flags": build.hip_flags if edits else "",
        "hipfort_libraries": " ".join(f"-l{name}" for name in build.use.hipfort_libraries),
    }
    definitions = definitions_for(unit, edits, values)
    for finding in findings:
        yield finding._replace(edits=(*definitions, *finding.edits)) if finding.edits else finding
