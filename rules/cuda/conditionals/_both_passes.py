"""Declarations that only one of the compiler's passes sees.

nvcc drops the bodies of device functions before its pass for the host. clang checks them in both passes, so what they
call must be a device function in both.
"""

import re
from collections.abc import Iterator
from itertools import islice

from porter.frontends.c import lexer
from porter.frontends.c.conditions import UNDEFINED, Lookup, condition_of, outcomes
from porter.frontends.c.placement import insert_line
from porter.frontends.c.preprocessor import Branch, Macro
from porter.frontends.c.syntax.nodes import Declared, Entity, Form, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Span, words_in
from porter.project.c_names import names_in
from porter.project.view import c_units
from porter.vendors.execution_spaces import MACRO_FOR, SUPPORT_SECTION, Space, device_words, space_in, space_of
from porter.vendors.generation_tests import Test
from porter.vendors.macros import ARCHITECTURE, HIP_MACROS, Generation, Pass, as_meant
from porter.vendors.project import Project

QUALIFIER_IN_ONE_PASS = Rule(
    "COND910",
    "qualifier-in-one-pass",
    Severity.AUTOMATIC,
    why="nvcc lets a function be `__device__` in the GPU's pass alone. clang checks each kernel in the host's pass "
    "too, so there the function is made one for both sides.",
    before="#ifdef __CUDA_ARCH__\n#define SMALL __host__ __device__ inline\n#else\n#define SMALL inline\n#endif\n"
    "SMALL float half_of(float x) { return x / 2; }",
    after="#define SMALL PORTER_HOST_DEVICE inline",
)
FUNCTIONS_IN_ONE_PASS = Rule(
    "COND911",
    "functions-in-one-pass",
    Severity.AUTOMATIC,
    why="clang checks each kernel in the host's pass too, where functions under `__CUDA_ARCH__` are missing. It tells "
    "a device function from a host function of the same name, so both are shown to both passes.",
    before="#ifdef __CUDA_ARCH__\n__device__ float quick(float x) { return __expf(x); }\n#else\n"
    "float quick(float x) { return expf(x); }\n#endif",
    after="#if defined(__CUDA_ARCH__) || defined(__HIP__)\n#if !defined(__CUDA_ARCH__) || defined(__HIP__)",
    by_hand="Move the device functions out of the branch, and keep the test inside their bodies.",
)

_MARK = MACRO_FOR[Space.BOTH]
_MOST_USERS_READ = 20


def split_by_pass(test: Test) -> tuple[Branch, Branch | None] | None:
    """The GPU's branch and the host's, if that is all that a conditional outside functions chooses between."""
    branches = test.conditional.branches
    is_two_way = len(branches) == 1 or (len(branches) == 2 and branches[1].directive.keyword == "else")
    if test.names != {ARCHITECTURE} or not is_two_way or test.function:
        return None
    # Once settled, the test also names HIP's device pass, which NVIDIA's passes lack.
    taken = [
        next(iter(outcomes(test.conditional, test.unit.code, _on_nvidia(each)))) for each in (Pass.DEVICE, Pass.HOST)
    ]
    other = branches[1] if len(branches) == 2 else None
    if taken == [True, False]:
        return branches[0], other
    return (other, branches[0]) if other and taken == [False, True] else None


def leading_gpu_branch(test: Test) -> Branch | None:
    """The first of three or more branches, if only the GPU's pass takes it. The others are then all the host's."""
    branches = test.conditional.branches
    if test.names != {ARCHITECTURE} or len(branches) < 3 or test.function or test.compares_values:
        return None
    taken = [
        next(iter(outcomes(test.conditional, test.unit.code, _on_nvidia(each)))) for each in (Pass.DEVICE, Pass.HOST)
    ]
    return branches[0] if taken == [True, False] else None


def _on_nvidia(compilation: Pass) -> Lookup:
    meant = as_meant(compilation, Generation(), in_both_passes=False)
    return lambda name: UNDEFINED if name in HIP_MACROS else meant(name)


def qualifier_findings(unit: CUnit, project: Project, on_gpu: Branch, on_host: Branch | None) -> Iterator[Finding]:
    """For `__device__` that stands in the GPU's branch alone, by itself or in a macro."""
    telling = project.shared(device_words)
    if telling.isdisjoint(words_in(unit.code[slice(*on_gpu.body)])):
        return
    for macro in _macros_in(unit, on_gpu.body):
        namesakes = [each for each in unit.macros if each.name == macro.name]
        for_host = [each for each in namesakes if not on_gpu.body.holds(each.body.start)]
        if macro.name in telling and not for_host:
            yield from _default_for_both(unit, project, macro, on_gpu)
        if macro.name not in telling or all(_is_for_device(unit, project, each) for each in for_host):
            continue
        if _qualifies_only_functions(unit, project, macro.name):
            lacking = [each for each in namesakes if space_in(words_in(unit.code[slice(*each.body)])) != Space.BOTH]
            edits = [_marked(unit, each) for each in lacking]
            message = f"{macro.name} makes a function one for both sides in both of HIP's passes"
            # At a definition for the host, so that the support file is not included for the GPU's pass alone.
            start = for_host[0].body.start
            yield QUALIFIER_IN_ONE_PASS.at(unit, start, message, edits, needs=[SUPPORT_SECTION], subject=macro.name)
    bodies = [unit.code[slice(*each.body)] for each in (on_gpu, on_host) if each]
    if all(re.fullmatch(r"[\w\s]*", body) for body in bodies) and telling.isdisjoint(words_in("".join(bodies[1:]))):
        end = unit.nesting.around(on_gpu.body.start)[-1].span.end
        node = syntax_of(unit).node_at(lexer.skip_space(unit.code, end))
        if isinstance(node, Declared) and node.kind is Entity.FUNCTION and _MARK not in node.specifiers:
            message = "the function is one for both sides in both of HIP's passes"
            edit = insert_line(unit, end, unit.indent_at(node.site.start) + _MARK)
            yield QUALIFIER_IN_ONE_PASS.at(unit, on_gpu.body.start, message, [edit], needs=[SUPPORT_SECTION])


def _default_for_both(unit: CUnit, project: Project, macro: Macro, on_gpu: Branch) -> Iterator[Finding]:
    """For a macro that is only a default here, and that another header leaves empty for the host."""
    innermost = unit.nesting.around(macro.body.start)[-1].branches[0]
    is_default = condition_of(innermost, unit.code).replace(" ", "") == f"!defined({macro.name})"
    body = words_in(unit.code[slice(*macro.body)])
    if is_default and body == {"__device__"} and _qualifies_only_functions(unit, project, macro.name):
        lines = f"#if defined(__HIP__) && !defined({macro.name})\n#define {macro.name} __host__ __device__\n#endif\n"
        start = unit.nesting.around(on_gpu.directive.argument.start)[-1].span.start
        message = f"{macro.name} makes a function one for both sides in both of HIP's passes"
        yield QUALIFIER_IN_ONE_PASS.at(unit, macro.body.start, message, [Edit.insert(start, lines)], subject=macro.name)


def _macros_in(unit: CUnit, body: Span) -> list[Macro]:
    return [each for each in unit.macros if body.holds(each.directive.line.start) and each.parameters is None]


def _is_for_device(unit: CUnit, project: Project, macro: Macro) -> bool:
    return not project.shared(device_words).isdisjoint(words_in(unit.code[slice(*macro.body)]))


def _marked(unit: CUnit, macro: Macro) -> Edit:
    if unit.code[slice(*macro.body)].strip():
        return Edit.insert(lexer.skip_space(unit.code, macro.body.start), f"{_MARK} ")
    return Edit.insert(macro.directive.argument.start + len(macro.name), f" {_MARK}")


def _qualifies_only_functions(unit: CUnit, project: Project, macro: str) -> bool:
    """A variable that became the device's in the host's pass would lose its value there."""
    users = (each for each in c_units(project, project.index.seen_by(unit.path)) if macro in each.words)
    for user in islice(users, _MOST_USERS_READ):
        for site in user.uses({macro}):
            node = None if user.directive_at(site.start) else syntax_of(user).node_at(site.start)
            if isinstance(node, Declared) and node.kind is Entity.VARIABLE:
                return False
    return True


def shown_to_both(unit: CUnit, project: Project, on_gpu: Branch, on_host: Branch | None) -> Finding | None:
    """For device functions that the host's pass lacks. With edits, it takes the place of the usual rewriting."""
    names = names_in(unit, project)
    for_gpu = _declared_in(unit, on_gpu)
    for_host = _declared_in(unit, on_host) if on_host else []
    known_to_host = {each.name for each in for_host if Space.DEVICE in space_of(each, names)}
    device_only = [each for each in for_gpu if each.kind is Entity.FUNCTION and space_of(each, names) is Space.DEVICE]
    missing = [each for each in device_only if each.name not in known_to_host]
    if not missing:
        return None
    host_only = [
        each for each in for_host if each.kind is Entity.FUNCTION and Space.DEVICE not in space_of(each, names)
    ]
    can_coexist = device_only == for_gpu and host_only == for_host
    is_plain = not any("constexpr" in each.specifiers for each in for_host)  # which clang gives to both sides
    is_plain &= not any(_changes_macros(unit, each) for each in (on_gpu, on_host) if each)
    if can_coexist and is_plain:
        message = f"both of HIP's passes see {missing[0].name}"
        return FUNCTIONS_IN_ONE_PASS.at(
            unit, on_gpu.directive.argument.start, message, _separated(unit, on_gpu, on_host)
        )
    if any(each.name == missing[0].name for each in for_host):
        message = f"clang refuses device code that calls {missing[0].name}, since its pass for the host lacks this one"
        return FUNCTIONS_IN_ONE_PASS.at(unit, missing[0].site.start, message, severity=Severity.REVIEW)
    return None


def _changes_macros(unit: CUnit, branch: Branch) -> bool:
    inside = (each for each in unit.directives if branch.body.holds(each.line.start))
    return any(each.keyword in ("define", "undef", "include") for each in inside)


def _declared_in(unit: CUnit, branch: Branch) -> list[Declared]:
    """What a branch declares in the scope around it."""
    syntax = syntax_of(unit)
    start = lexer.skip_space(syntax.root.code, branch.body.start)
    statement = syntax.statement_at(start) if start < branch.body.end else None
    while statement and statement.kind is not Form.BLOCK:
        statement = statement.enclosing(Statement)
    inside = (each for each in statement.statements if branch.body.holds(each.start)) if statement else ()
    return [declared for each in inside if each.end <= branch.body.end for declared in each.declared]


def _separated(unit: CUnit, on_gpu: Branch, on_host: Branch | None) -> list[Edit]:
    """Each branch becomes a conditional of its own, which HIP always takes."""
    first, *second = sorted(filter(None, (on_gpu, on_host)), key=lambda branch: branch.body)
    condition = condition_of(first, unit.code)
    keyword = unit.code.index(first.directive.keyword, first.directive.line.start)
    edits = [Edit(keyword, first.directive.argument.end, f"if {condition} || defined(__HIP__)")]
    for branch in second:
        is_simple = re.fullmatch(r"!?defined\W*\w+\W*", condition)
        opposite = (condition[1:] if condition[0] == "!" else f"!{condition}") if is_simple else f"!({condition})"
        keyword = unit.code.index("else", branch.directive.line.start)
        edits.append(Edit(keyword, keyword + len("else"), f"endif\n#if {opposite} || defined(__HIP__)"))
    return edits
