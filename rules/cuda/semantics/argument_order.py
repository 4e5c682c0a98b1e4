"""Calls in host code whose arguments give other values in another order."""

import re
from collections import Counter
from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rank, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import is_gpu_source, uses_cuda
from porter.vendors.project import Project
from porter.vendors.types import types_in

from ._sides import runs_on_host
from ._state import states_advanced

ARGUMENT_ORDER = Rule(
    "MEAN782",
    "argument-order",
    Severity.AUTOMATIC,
    why="nvcc hands host code to GCC, which on x86 evaluates a call's arguments from the right. clang goes from the "
    "left, so random numbers and values that are read in turn would change places.",
    before="float2 anywhere() { return make_float2(rand(), rand()); }",
    after="float2 anywhere() { return PORTER_RIGHT_TO_LEFT(make_float2, rand(), rand()); }",
    by_hand="Evaluate the arguments into variables first, starting with the last.",
    changes_meaning=True,
)

_MARK = "PORTER_RIGHT_TO_LEFT"
_NEEDS = ["meanings/argument_order"]
_MOST_ARGUMENTS = 6
# What may advance some state: a call, a macro, what a distribution draws from, or an increment.
_STEP = r"\b[A-Za-z_]\w*(?=\s*\()|\b[A-Z][A-Z_]+\b|\+\+|--"
_STEP_WITH_ENGINES = rf"{_STEP}|(?<=\()\w+(?=\))"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not is_gpu_source(unit, project):
        return
    for site in unit.uses({_MARK})[:1]:
        yield ARGUMENT_ORDER.at(unit, site.start, f"porter_hip.h supplies {_MARK}", needs=_NEEDS)
    for call in _calls_with_repeats(unit, project):
        types = types_in(unit, project)
        states = Counter(state for argument in call.arguments for state in set(states_advanced(argument, types)))
        if max(states.values(), default=0) < 2 or not uses_cuda(unit, project):
            continue
        message = "GCC evaluates these arguments from the right, and clang from the left"
        if _can_be_wrapped(call, unit, project):
            edits = [
                Edit.insert(call.start, f"{_MARK}(", Rank.OPENS_OUTERMOST),
                Edit(call.brackets.start, call.brackets.start + 1, ", "),
            ]
            yield ARGUMENT_ORDER.at(unit, call.start, message, edits, needs=_NEEDS, subject="argument order")
        else:
            yield ARGUMENT_ORDER.at(unit, call.start, message, severity=Severity.REVIEW, subject="argument order")


def _calls_with_repeats(unit: CUnit, project: Project) -> Iterator[Expression]:
    """The calls and constructions on the host in which two arguments take a step of the same name."""
    has_engines = "_distribution " in unit.word_list
    step = re.compile(_STEP_WITH_ENGINES if has_engines else _STEP)
    syntax = syntax_of(unit)
    for statement in re.finditer(r"\([^;{}#]*,[^;{}#]*", unit.seen_code):
        steps = step.findall(statement[0])
        repeated = {name for name, count in Counter(steps).items() if count > 1} if len(set(steps)) < len(steps) else ()
        function = syntax.function_at(statement.start()) if repeated else None
        if not function or not runs_on_host(function, names_in(unit, project)):
            continue
        calls: dict[Expression, None] = {}
        for each in step.finditer(unit.seen_code, *statement.span()):
            around = syntax.node_at(each.start()).ancestors() if each[0] in repeated else ()
            calls |= {node: None for node in around if isinstance(node, Expression) and _has_open_order(node)}
        for call in calls:
            taken = Counter(name for argument in call.arguments for name in set(step.findall(argument.text)))
            is_here = call.brackets.start >= statement.start()
            if is_here and max(taken.values(), default=0) > 1 and runs_on_host(call, names_in(unit, project)):
                yield call


def _has_open_order(expression: Expression) -> bool:
    """Braces, unlike parentheses, fix the order."""
    is_call = expression.kind in (Op.CALL, Op.LIST, Op.NEW) and expression.code.startswith(
        "(", expression.brackets.start
    )
    return is_call and not (expression.kind is Op.CALL and expression.name == _MARK)


def _can_be_wrapped(call: Expression, unit: CUnit, project: Project) -> bool:
    """The macro holds each argument in a variable, and gives the result by value."""
    if call.kind is not Op.CALL or call.chevrons or len(call.arguments) > _MOST_ARGUMENTS:
        return False
    callee, types = call.operands[0], types_in(unit, project)
    gives_reference = any(each.type.is_reference for each in types.meanings(callee))
    function = syntax_of(unit).function_at(call.start)
    is_in_body = function and function.body and function.body.span.holds(call.start)
    if gives_reference or types.names.macros(callee.name) or not is_in_body:
        return False
    if any(map(_calls_a_temporary, call.arguments)):
        return False
    takes_numbers = callee.name.startswith("make_") or callee.name.endswith("printf")
    for part in (callee, *call.arguments):
        is_null = part.text == "NULL" or (part.text == "0" and not takes_numbers)  # which a variable would not be
        if is_null or part.kind is Op.LIST or _has_bare_comma(part):
            return False
    return True


def _calls_a_temporary(argument: Expression) -> bool:
    """As `name().c_str()` does, whose result would not outlast its variable's declaration."""
    callee = argument.bare.operands[0] if argument.bare.kind is Op.CALL else None
    return bool(callee and callee.kind is Op.MEMBER and callee.operands[0].bare.kind in (Op.CALL, Op.BINARY, Op.LIST))


def _has_bare_comma(part: Expression) -> bool:
    """One between template arguments would split a macro's argument."""
    nodes = (each for each in part.walk() if isinstance(each, Expression))
    return any(len(each.template_arguments or ()) > 1 or (each.type and len(each.type.arguments) > 1) for each in nodes)
