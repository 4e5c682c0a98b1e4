"""`do concurrent` in an OpenACC program that is built with `-stdpar`."""

import os
import re
from collections.abc import Iterator

from porter.frontends.fortran.lexer import SourceStatement
from porter.frontends.fortran.scopes import scopes_of
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Span
from porter.vendors.project import Project

TRIGGERS = {"concurrent"}
LANGUAGES = {Language.FORTRAN}

OFFLOADED_LOOP = Rule(
    "ACC133",
    "stdpar-loop",
    Severity.AUTOMATIC,
    why="With `-stdpar`, NVIDIA's compiler runs `do concurrent` on the GPU, on the data that OpenACC has put there. "
    "Other compilers would run it on the host, on stale copies.",
    before="! nvfortran -acc -stdpar=gpu\nreal :: a(99)\n!$acc enter data create(a)\n"
    "do concurrent (i = 1:99)\n  a(i) = i\nend do\nend",
    after="!$omp target teams distribute parallel do simd private(i)",
    by_hand="Write `!$acc parallel loop` above the loop, and port again.",
    example_file="example.f90",
)

_FLAG = re.compile(r"-stdpar\b(?!=multicore)")
_HEADER = re.compile(r"(?:\w+\s*:\s*)?do\s*\d*\s*,?\s*concurrent\s*\(")


def check(unit: FortranUnit, project: Project) -> Iterator[Finding]:
    flagged = next((path for path in project.shared(_files_with_flag) if _governs(path, unit.path, project)), None)
    if not flagged or not project.shared(_has_openacc):
        return
    from porter.offload.dialects import dialect_of
    from porter.offload.inventory.constructs import constructs_of
    from porter.offload.inventory.program import Programs

    dialect = dialect_of(unit, project)
    if any(each.text.lower().startswith("target") for each in dialect.pragmas.find("omp")):
        return
    routines = project.shared(Programs).around(unit.path).levels
    taken = [each.body for each in constructs_of(dialect) if each.body and each.directive.compute]
    for statement in filter(lambda each: _HEADER.match(each.code), unit.statements):
        scope = scopes_of(unit).at(statement.start).program_unit
        is_on_device = scope.name in routines or any(span.holds(statement.start) for span in taken)
        if not is_on_device and (loop := dialect.semantics.statement_after(statement.start)):
            taken.append(loop.span)
            yield from _offload(statement, flagged, unit, project)


def _offload(statement: SourceStatement, flagged: str, unit: FortranUnit, project: Project) -> Iterator[Finding]:
    """As if `acc parallel loop` stood above it."""
    from porter.ir.pragmas import Pragma
    from porter.offload.compute.forms import lower_compute
    from porter.offload.dialects import dialect_of
    from porter.offload.directives.parser import Directive
    from porter.offload.inventory.constructs import Construct
    from porter.offload.inventory.program import Programs
    from porter.offload.lowering.rewrite import Rewrite, UntranslatableError

    dialect, line = dialect_of(unit, project), unit.line_at(statement.start)
    why = f"`-stdpar` in {flagged} runs this loop on the GPU"
    try:
        if re.search(r"\b(?:pure|elemental)\b", scopes_of(unit).at(statement.start).program_unit.prefix):
            raise UntranslatableError("a pure procedure cannot hold a target region")
        if project.settings.keep_openacc or unit.joined[line.start : statement.start].strip():
            raise UntranslatableError("write `!$acc parallel loop` above it, and port again")
        loop = dialect.semantics.statement_after(statement.start)
        pragma = Pragma("parallel loop", Span(line.start, line.start), statement.start)
        construct = Construct(pragma, Directive(pragma.text), statement=loop, body=loop.span if loop else None)
        out = Rewrite(construct, dialect, project.shared(Programs).around(unit.path), [])
        lower_compute(out)
    except UntranslatableError as error:
        yield OFFLOADED_LOOP.at(
            unit, statement.start, f"{why}: {error}", severity=Severity.MANUAL, subject="do concurrent"
        )
        return
    port, *remarks = out.findings(OFFLOADED_LOOP)
    yield port._replace(message=f"{why}, so it becomes a target loop", subject="do concurrent")
    yield from remarks


def _files_with_flag(project: Project) -> list[str]:
    kinds = (Language.MAKE, Language.CMAKE, Language.BUILD, Language.SCRIPT, Language.DOCUMENT, Language.FORTRAN)
    return [unit.path for unit in project.units(*kinds) if _FLAG.search(unit.text)]


def _has_openacc(project: Project) -> bool:
    return any("$acc" in unit.text.lower() for unit in project.units(Language.FORTRAN))


def _governs(flagged: str, source: str, project: Project) -> bool:
    """A folder with sources of its own is taken to build those alone, and what lies below it."""
    folder = os.path.dirname(flagged)
    if project.files[flagged] is Language.FORTRAN:
        return flagged == source
    is_above = not folder or source.startswith(folder + "/")
    return is_above or not any(os.path.dirname(path) == folder for path in project.paths(Language.FORTRAN))
