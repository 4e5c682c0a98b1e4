"""`std::declval` in the signature or body of a device function."""

from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import words_in
from porter.project.c_names import names_in
from porter.vendors.execution_spaces import Space, space_of
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"declval", "porter_declval"}

DECLVAL = Rule(
    "NVCC913",
    "declval-on-device",
    Severity.AUTOMATIC,
    why="To clang, `std::declval` is a host function, which a device function may not name even inside `decltype`.",
    before="template <class T> __device__ decltype(std::declval<T>().at(0)) first(T &all) { return all.at(0); }",
    after="template <class T> __device__ decltype(porter_declval<T>().at(0)) first(T &all) { return all.at(0); }",
)

_NEEDS = ["dialect/declval"]


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses({"porter_declval"})[:1]:
        yield DECLVAL.at(unit, site.start, "porter_declval comes from the support file", needs=_NEEDS)
    for site in unit.uses({"declval"}) if is_gpu_source(unit, project) else ():
        function = syntax_of(unit).function_at(site.start)
        qualifiers, start = lexer.qualifiers_before(unit.code, site.start)
        directive = unit.directive_at(site.start)
        # A macro may hold only the head of a device function.
        if directive and qualifiers[-1:] == ("std",) and "__device__" in words_in(unit.code[slice(*directive.line)]):
            edit = Edit(start, site.end, "porter_declval")
            yield DECLVAL.at(unit, site.start, "declval -> porter_declval", [edit], needs=_NEEDS, subject=site.name)
        elif function and qualifiers in ((), ("std",), ("", "std")):
            names = names_in(unit, project)
            is_own = names.find(qualifiers, site.name, function)
            if space_of(function, names) in (Space.DEVICE, Space.KERNEL) and not is_own:
                edit = Edit(start, site.end, "porter_declval")
                yield DECLVAL.at(unit, site.start, "declval -> porter_declval", [edit], needs=_NEEDS, subject=site.name)
