"""What nvcc does not check where templates and device code meet."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.syntax.nodes import Declared, Entity
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import words_in
from porter.project.c_names import names_in
from porter.vendors.execution_spaces import Space, space_of
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"template"}

TEMPLATE_KEYWORD = Rule(
    "NVCC739",
    "member-template-keyword",
    Severity.AUTOMATIC,
    why="In device code, nvcc calls a member template of a dependent type without the keyword that C++ asks for.",
    before="template <class Grid> __device__ int first(Grid &grid) { return grid.cell<0>(1); }",
    after="template <class Grid> __device__ int first(Grid &grid) { return grid.template cell<0>(1); }",
)
DEVICE_RESULT = Rule(
    "NVCC740",
    "device-function-in-decltype",
    Severity.MANUAL,
    why="nvcc lets a host function ask for the type that a device function returns. clang does not see the device "
    "function from there, if it is overloaded.",
    before="template <class T> __device__ T weight(T x);\ntemplate <class T> __device__ T weight(T x, int n);\n"
    "template <class T> void spread(T x) { using Weight = decltype(weight(x)); }",
    by_hand="Make the function `__host__ __device__`, or name the type in an alias outside the host function.",
)

_CALLS_MEMBER_TEMPLATE = re.compile(r"(?<=[.>])(\w+)<[\w ,:]+>\(")
_OBJECT = re.compile(r"(?<![\w.>])(\w+)(?:\.|->)$")
_ASKS_FOR_RESULT = re.compile(r"decltype\(\s*(?:\w+::)*(\w+)\(")
_LONGEST_NAME = 80


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    has_candidates = ">(" in unit.text and "__device__" in unit.words
    if (has_candidates or "decltype" in unit.words) and is_gpu_source(unit, project):
        yield from _missing_keywords(unit, project) if has_candidates else ()
        yield from _device_results(unit, project) if "decltype" in unit.words else ()


def _missing_keywords(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in _CALLS_MEMBER_TEMPLATE.finditer(unit.seen_code):
        holder = _OBJECT.search(unit.code, max(call.start() - _LONGEST_NAME, 0), call.start())
        function = holder and syntax_of(unit).function_at(call.start())
        if not holder or not function or not function.template:
            continue
        types = {each.type.name for each in function.parameters if each.name == holder[1]}
        is_dependent = not types.isdisjoint(each.name for each in function.template)
        if is_dependent and Space.DEVICE in space_of(function, names_in(unit, project)):
            edit = Edit.insert(call.start(), "template ")
            yield TEMPLATE_KEYWORD.at(unit, call.start(), f"{call[1]} is a template", [edit], subject=call[1])


def _device_results(unit: CUnit, project: Project) -> Iterator[Finding]:
    for match in _ASKS_FOR_RESULT.finditer(unit.seen_code):
        function = syntax_of(unit).function_at(match.start())
        if not function or not function.body or not function.body.span.holds(match.start()):
            continue
        names = names_in(unit, project)
        if space_of(function, names) in (Space.UNSTATED, Space.HOST):
            qualifiers = lexer.qualifiers_before(unit.code, match.start(1))[0]
            overloads = [each for each in names.find(qualifiers, match[1], function) if each.kind is Entity.FUNCTION]
            if len(overloads) > 1 and all(_is_only_on_device(each, unit, project) for each in overloads):
                message = f"clang does not see the device function {match[1]} from this host function"
                yield DEVICE_RESULT.at(unit, match.start(1), message, subject=match[1])


def _is_only_on_device(function: Declared, unit: CUnit, project: Project) -> bool:
    """Its head may be the call of a macro."""
    head = function.code[function.code.rfind("\n", 0, function.site.start) + 1 : function.site.start]
    words = function.specifiers | words_in(names_in(unit, project).expanded(head))
    return "__device__" in words and "__host__" not in words
