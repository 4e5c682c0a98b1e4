"""Makes porter_hipfort.f90 part of a Fortran build."""

import os
import re
from collections.abc import Iterator

from porter.frontends.make.statements import Kind, statements_of
from porter.ir.findings import Edit, Finding, Rank
from porter.ir.source import BYTE_EXACT, Source
from porter.toolchain import compilers

from . import _rules as rules
from ._build import Build
from ._switch import at_the_end, nvidia_side, switched

# An archive, so that a wildcard which also picks up the source brings no second copy.
_ARCHIVE = "libporter_hipfort.a"


def join_hipfort(unit: Source, build: Build) -> Iterator[Finding]:
    users = build.own(build.use.hipfort_users)
    runs = [each for each in build.invocations if each.runs(compilers.FORTRAN) and each.statement.rule]
    if not users or "HIPFORT_FLAGS" in build.code:
        return
    if not runs:
        if any(each.kind is Kind.RULE for each in unit.derived(statements_of)):
            message = f"no recipe here runs a Fortran compiler: compile and link {build.use.hipfort_modules} first"
            yield rules.NOT_PORTED.at(unit, 0, message)
        return
    own = [each for each in runs if each.unit.path == unit.path]
    edits = [Edit.insert(each.program.end, " $(HIPFORT_FLAGS)", Rank.AFTER_WORD) for each in own]
    links = (each for each in own if each.arguments and build.links(each))
    edits += [Edit.insert(each.arguments[-1].end, " $(HIPFORT_LIBS)", Rank.AFTER_WORD) for each in links]
    for rule in {each.statement.rule for each in own}:
        if rule and not re.fullmatch(r"(\.\w+){1,2}", rule.name):  # a suffix rule can have no prerequisites
            edits.append(Edit.insert(rule.body.end, f"{' |' * ('|' not in rule.text)} {_ARCHIVE}", Rank.AFTER_WORD))
    if own and own[0] is runs[0]:
        edits.append(at_the_end(unit, _rule_for_the_modules(unit, build, own[0].program.text, users), Rank.LATE_RULES))
    if own:
        yield rules.HIPFORT.at(unit, own[0].program.start, "porter_hipfort.f90 joins the build", edits)


def _rule_for_the_modules(unit: Source, build: Build, program: str, users: list[str]) -> str:
    compiler = nvidia_side(program).lstrip("@+-")
    if stand_in := build.offload_compiler_for(compiler):
        compiler = switched(stand_in, compiler)
    source = os.fsencode(os.path.relpath(build.use.hipfort_modules, build.folder or ".")).decode(BYTE_EXACT)
    flags = switched("$(OFFLOAD_FLAGS)", "-fopenmp" if "-fopenacc" in build.code else "-mp=gpu")
    lines = [
        f"{_ARCHIVE}: {source}",
        f"\t{compiler} $(HIPFORT_FLAGS) {flags} -c $< -o porter_modules.o",
        "\t$(AR) rcs $@ porter_modules.o",
    ]
    if not any("%" in each.name for each in unit.derived(statements_of) if each.kind is Kind.RULE):
        objects = sorted(os.path.splitext(os.path.basename(path))[0] + ".o" for path in users)
        lines += [f"{' '.join(objects)}: | {_ARCHIVE}"] * any(".o" in each.text for each in build.statements)
    return "\n".join(lines)
