"""CUB's ThreadLoad from a pointer to const."""

from collections.abc import Iterator

from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.project import Project

TRIGGERS = {"ThreadLoad"}

CONST_LOAD = Rule(
    "CUB910",
    "load-from-const",
    Severity.AUTOMATIC,
    why="CUB's ThreadLoad takes a pointer to const, and that of ROCm 6.2 and 6.3 does not.",
    before="#include <cub/cub.cuh>\n__device__ int first(const int *x) { return cub::ThreadLoad<cub::LOAD_LDG>(x); }",
    after="__device__ int first(const int *x) { return hipcub::ThreadLoad<hipcub::LOAD_LDG>(porter_loadable(x)); }",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS):
        name = syntax_of(unit).name_at(site)
        if not name or not name.call or len(name.call.arguments) != 1:
            continue
        if names_in(unit, project).outside_names(name) & {"cub::ThreadLoad", "hipcub::ThreadLoad"}:
            pointer = name.call.arguments[0]
            edits = [] if pointer.name == "porter_loadable" else Edit.around_argument(pointer.span, "porter_loadable(")
            message = "the pointer loses its const for hipCUB"
            yield CONST_LOAD.at(
                unit, site.start, message, edits, needs=["cub/loads"], subject="cub::ThreadLoad", library="cub"
            )
