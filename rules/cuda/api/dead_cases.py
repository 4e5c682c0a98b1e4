"""`case` labels that the port makes dead or repeated."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site, Span
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling

TRIGGERS = {"case"}

DEAD_CASE = Rule(
    "CUDA122",
    "dead-case",
    Severity.AUTOMATIC,
    why="AMD has no such value, so this `case` can never be taken there, and its label would not compile.",
    before="""const char *name_of(cudaError_t error) {
  switch (error) {
    case cudaErrorNvlinkUncorrectable:
      return "NVLink";
    default:
      return "other";
  }
}""",
    after="  switch (error) {\n    default:",
    gives_way=True,
)
REPEATED_CASE = Rule(
    "CUDA123",
    "repeated-case",
    Severity.MANUAL,
    why="AMD has one value where CUDA has two, so two labels of this `switch` would be the same.",
    before="void report(int e) { switch (e) { case cudaSuccess: break; case CUDA_SUCCESS: break; } }",
    by_hand="Merge the two cases.",
)

_NEXT_LABEL = r"\b(?:case\b|default\s*:)|[{}#]"
_LEAVES = r"(?:\b(?:break|continue|return|throw|goto)\b[^;{}]*;[\s}]*|\{\s*)$"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    labels: dict[tuple[object, str], Site] = {}
    for site in vendor_uses(unit, project, unit.words & project.catalog.names):
        api = project.catalog.api(site.name)
        if not api or lexer.word_before(unit.code, site.start) != "case":
            continue
        if lexer.character_after(unit.code, site.end) != ":":
            continue
        if not api.exists_in(project.rocm):
            if edits := _removal(unit, project, site):
                message = f"AMD has no {api.name}, so this case is never taken"
                yield DEAD_CASE.at(unit, site.start, message, edits, subject=api.name, library=api.pack)
        elif not unit.directive_at(site.start):
            earlier = labels.setdefault((getattr(scopes_of(unit).at(site.start), "body", None), api.target), site)
            if earlier.name != site.name:
                message = f"{earlier.name} and {site.name} are both {api.target} on AMD"
                keep = [Edit.keep(earlier), Edit.keep(site)]
                yield REPEATED_CASE.at(unit, site.start, message, keep, subject=api.name, library=api.pack)


def _removal(unit: CUnit, project: Project, site: Site) -> list[Edit]:
    code = unit.code
    start = lexer.skip_space_back(code, site.start) - len("case")
    label_end = code.index(":", site.end) + 1
    end = label_end
    # The statements go too, unless the case before runs on into them.
    if re.compile(_LEAVES).search(re.sub(r"(?m)^\s*#.*", "", code[max(start - 400, 0) : start])):
        end = _end_of_statements(unit, label_end) or label_end
    span = Span(start, end)
    first, last = unit.line_at(start), unit.line_at(end - 1)
    on_own_lines = not code[first.start : start].strip() and not code[end : last.end].strip()
    if on_own_lines and not unit.directive_at(start):
        span = Span(first.start, last.end)
        if keeps_cuda_spelling(project):
            return [Edit(*span, f"#ifndef __HIP_PLATFORM_AMD__\n{unit.text[slice(*span)]}#endif\n")]
    return [] if keeps_cuda_spelling(project) else [Edit(*span, "")]


def _end_of_statements(unit: CUnit, offset: int) -> int | None:
    """Where the statements after a label end; None if a directive lies among them."""
    while mark := re.compile(_NEXT_LABEL).search(unit.code, offset):
        if mark[0] != "{":
            end = lexer.skip_space_back(unit.code, mark.start())
            return end if mark[0] != "#" or re.compile(_LEAVES).search(unit.code, max(end - 400, 0), end) else None
        offset = unit.brackets.get(mark.start(), len(unit.code)) + 1
    return None
