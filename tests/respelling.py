"""Writes one example in many ways that mean the same, and checks that porter treats them alike.

To add an example, pass an `Example` to `check_respellings`, as tests/cuda/test_respellings.py does.
"""

import random
from dataclasses import dataclass, field
from string import Template
from typing import NamedTuple

from porter.ir.findings import Severity

MIXTURES = 8


class Example(NamedTuple):
    """One line of statements that a rule reports because of a type.

    In `line`, `$value` is a value of the type, `$type` the type, and `$namespace` the library's namespace.
    """

    rule: str
    type: str
    line: str
    preamble: str = ""  # includes and declarations
    specifier: str = ""  # of the function that holds the line, such as `__device__`
    other_type: str = "int"  # with which the rule has nothing to say
    other_preamble: str = ""  # declares that type
    namespace: str = ""


@dataclass
class Program:
    example: Example
    type: str
    namespace: str
    value: str = "given"
    declarations: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)  # functions in the same file
    files: dict[str, str] = field(default_factory=dict)
    in_header: bool = False
    in_macro: bool = False
    is_generic: bool = False
    count: int = 0

    def new_name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def write(self, tree):
        """Gives the line of main.cu at which the finding belongs."""
        example = self.example
        line = Template(example.line).substitute(value=self.value, type=self.type, namespace=self.namespace)
        lines = [*example.preamble.splitlines(), *example.other_preamble.splitlines(), *self.declarations]
        if self.in_header:
            tree.write("types.h", "\n".join(["#pragma once", "#include <cuda_runtime.h>", *lines, ""]))
            lines = ['#include "types.h"']
        lines += self.neighbours
        marked = f"{line} /* here */"
        if self.in_macro:
            lines.append(f"#define STEP {marked}")
        head = f"{example.specifier} void run({'Any' if self.is_generic else example.type} given) {{"
        lines += [f"template <class Any> {head}" if self.is_generic else head, *self.statements]
        lines += ["STEP" if self.in_macro else marked, "}"]
        if self.is_generic:
            lines.append(f"{example.specifier} void start({example.type} first) {{ run(first); }}")
        for name, text in {"main.cu": "\n".join([*lines, ""]), **self.files}.items():
            tree.write(name, text)
        return next(number for number, each in enumerate(lines, 1) if marked in each)


def _copied(program, written):
    name = program.new_name("copy")
    program.statements.append(f"{written} {name} = {program.value};")
    program.value = name


def _renamed(program, declaration, name):
    """From here on the type goes by another name."""
    declared = declaration.format(name=name, type=program.type)
    (program.statements if program.is_generic else program.declarations).append(declared)
    program.type = name
    _copied(program, name)


def through_auto(program):
    _copied(program, "auto")


def through_a_reference(program):
    _copied(program, f"{program.type} &")


def through_a_typedef(program):
    _renamed(program, "typedef {type} {name};", program.new_name("Alias"))


def through_a_macro(program):
    if not program.is_generic:
        _renamed(program, "#define {name} {type}", program.new_name("TYPE"))


def through_a_member(program):
    holder, name = program.new_name("Holder"), program.new_name("held")
    declaration = f"struct {holder} {{ int first; {program.type} member; }};"
    (program.statements if program.is_generic else program.declarations).append(declaration)
    program.statements.append(f"{holder} {name}[1] = {{{{1, {program.value}}}}};")
    program.value = f"{name}[0].member"


def through_a_namespace_alias(program):
    inner, alias = program.new_name("space"), program.new_name("brief")
    if program.namespace:
        program.declarations.append(f"namespace {alias} = {program.namespace};")
        program.namespace = alias
    elif not program.is_generic:
        program.declarations += [
            f"namespace {inner} {{ using Kind = {program.type}; }}",
            f"namespace {alias} = {inner};",
        ]
        program.type = f"{alias}::Kind"
        _copied(program, program.type)


def through_a_function_template(program):
    """Only libclang can tell the type."""
    name = program.new_name("same")
    program.declarations.append(f"template <class T> {program.example.specifier} T {name}(T value) {{ return value; }}")
    if not program.is_generic and not program.in_macro:
        program.value = f"{name}({program.value})"
        through_auto(program)


def through_a_template_parameter(program):
    if program.type == program.example.type and not program.statements:
        program.type, program.is_generic = "Any", True


def in_another_header(program):
    program.in_header = True


def in_the_body_of_a_macro(program):
    program.in_macro = True


def _with_other_type(program):
    """A function in which the same names mean a type that the rule has nothing to say about."""
    example = program.example
    line = Template(example.line).substitute(value="given", type=example.other_type, namespace="own")
    body = "" if example.namespace else line
    return f"{example.specifier} void {program.new_name('other')}({example.other_type} given) {{ {body} }}"


def beside_a_shadowing_name(program):
    program.declarations.append(f"extern {program.example.other_type} given;")
    program.neighbours.append(_with_other_type(program))


def beside_an_unrelated_folder(program):
    """Its header has the same name, and gives the same names other meanings."""
    other = program.example.other_type
    names = [f"{stem}{number}" for stem in ("Alias", "Holder", "TYPE") for number in range(1, 9)]
    typedefs = "".join(f"typedef {other} {name};\n" for name in [*names, program.example.type.partition("<")[0]])
    program.files["unrelated/types.h"] = f"{program.example.other_preamble}\n{typedefs}"
    program.files["unrelated/tool.cpp"] = '#include "types.h"\nstruct Plan { int warpSize, major, given; };\n'


RESPELLINGS = [
    through_auto,
    through_a_reference,
    through_a_typedef,
    through_a_macro,
    through_a_member,
    through_a_namespace_alias,
    through_a_function_template,
    through_a_template_parameter,
    in_another_header,
    in_the_body_of_a_macro,
    beside_a_shadowing_name,
    beside_an_unrelated_folder,
]


def respellings(example):
    """The plain example, each respelling alone, and seeded mixtures of four."""
    chance = random.Random(example.line)
    for steps in [[], *([each] for each in RESPELLINGS), *(chance.sample(RESPELLINGS, 4) for _ in range(MIXTURES))]:
        program = Program(example, example.type, example.namespace)
        for step in steps:
            step(program)
        yield [step.__name__ for step in steps], program


def check_respellings(tree, example):
    """The rule must report the one line, as it does for the plain example, and its fix must be final.

    In a template, which other types may reach too, the line may be left to a person instead.
    """
    expected = None
    for steps, program in respellings(example):
        for path in [each for each in tree.root.rglob("*") if each.is_file()]:
            path.unlink()
        line = program.write(tree)
        found = {(each.path, each.line, each.severity) for each in tree.port() if each.rule == example.rule}
        expected = expected or max((severity for _, _, severity in found), key=list(Severity).index, default=None)
        allowed = [each for each in Severity if each.reaches(expected)] if program.is_generic else [expected]
        assert {each[:2] for each in found} == {("main.cu", line)}, steps
        assert all(severity in allowed for _, _, severity in found), steps
