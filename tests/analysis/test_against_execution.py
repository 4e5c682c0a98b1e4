"""Random loops are analysed as C, then run in Python with every access recorded. No verdict may be too hopeful."""

import itertools
import os
import random
from collections import defaultdict
from typing import NamedTuple

from porter.analysis.loops import analyse_loop
from porter.analysis.nests import perfect_nest

SEED = int(os.environ.get("PORTER_SEED", "1"))
PROGRAMS = 150
SIZES = [(4, 3, 2), (3, 4, 5), (5, 1, 0), (3, 2, -1), (6, 6, 1)]
STRIDES = ["", "", "", "2 * ", "m * ", "n * ", "(m + 2) * ", "l * ", "4 * ", "n * m * ", "-"]
OFFSETS = ["", "", "", "", " + 1", " - 1", " + m", " + n", " + l", " + k", " + 3"]
BOUNDS = [("0", "m"), ("0", "m"), ("1", "m + 1"), ("0", "m + 1"), ("0", "n"), ("0", "i"), ("i", "i + 2"), ("0", "4")]


class Code(NamedTuple):
    c: str
    python: list[str]


def indented(lines):
    return ["  " + line for line in lines]


class Generator:
    """Integer expressions are spelled alike in both languages; Python evaluates them over a recording mapping."""

    def __init__(self, chance):
        self.chance = chance
        self.favourite = {}

    def subscript(self, indices):
        pick = self.chance.choice
        if self.chance.random() < 0.15:
            return "k" + pick(OFFSETS[:6])
        if self.chance.random() < 0.3 or tuple(indices) not in self.favourite:
            terms = [pick(STRIDES) + index for index in indices if self.chance.random() < 0.95]
            self.favourite[tuple(indices)] = " + ".join(terms) or "0"
        return self.favourite[tuple(indices)] + pick(OFFSETS)

    def place(self, indices):
        kind = self.chance.choice("aaabbpgwt")
        if kind == "t":
            return "t", "('t',)"
        if kind == "w":
            index = self.chance.choice([*indices[1:], *indices[1:], "0", "1"])
            return f"w[{index}]", f"('w', E({index!r}))"
        if kind == "g":
            row, column = (self.subscript([self.chance.choice(indices)]) for _ in range(2))
            return f"g[{row}][{column}]", f"('g', E({row!r}), E({column!r}))"
        subscript = self.subscript(indices)
        return f"{kind}[{subscript}]", f"at({kind!r}, E({subscript!r}))"

    def statement(self, indices, depth):
        roll = self.chance.random()
        if roll < 0.3 and len(indices) < 3:
            index = "jh"[len(indices) - 1]
            first, limit = self.chance.choice(BOUNDS)
            return self.loop(index, first, limit, self.block([*indices, index], depth + 1))
        if roll < 0.4 and depth < 3:
            test = f"({self.chance.choice(indices)} & 1)"
            one, other = self.block(indices, depth + 1), self.block(indices, depth + 1)
            if self.chance.random() < 0.3:
                other = Code("continue;", ["continue"])
            python = [f"if E({test!r}):", *indented(one.python), "else:", *indented(other.python)]
            return Code(f"if {test} {one.c} else {other.c}", python)
        if roll < 0.52:
            value = self.subscript(indices)
            return Code(f"k = {value};", [f"put('k', E({value!r}))"])
        if roll < 0.56:
            base, offset = self.chance.choice("ab"), self.subscript(indices)
            return Code(f"p = {base} + ({offset});", [f"put('p', at({base!r}, E({offset!r})))"])
        (target, written), (source, read) = self.place(indices), self.place(indices)
        return Code(f"{target} = {source} * 2;", [f"read({read})", f"write({written})"])

    def block(self, indices, depth):
        parts = [self.statement(indices, depth) for _ in range(self.chance.choice([1, 1, 1, 2, 3]))]
        return Code("{ " + " ".join(part.c for part in parts) + " }", [line for part in parts for line in part.python])

    def loop(self, index, first, limit, body):
        step = self.chance.choice([1, 1, 1, 2, -1])
        if step > 0:
            head, values = f"{first}; {index} < {limit}; {index} += {step}", f"E({first!r}), E({limit!r}), {step}"
        else:
            head, values = f"{limit} - 1; {index} >= {first}; {index}--", f"E({limit!r}) - 1, E({first!r}) - 1, -1"
        python = [f"for _ in count({index!r}, range({values})):", *indented(body.python)]
        return Code(f"for ({index} = {head}) {body.c}", python)

    def program(self):
        moves = [tuple(self.chance.sample("abp", 2)) for _ in range(self.chance.choice([0, 0, 1, 3]))]
        loop = self.loop("i", self.chance.choice("01"), "n", self.block(["i"], 0))
        c = "".join(f"{to} = {source} + 1; " for to, source in moves) + "/*HERE*/ " + loop.c
        return Code(c, [*(f"put({to!r}, at({source!r}, 1))" for to, source in moves), *loop.python])


class Machine(dict):
    """Records, for each location, which iterations read it before writing it, and which write it."""

    def __init__(self, sizes, parallel):
        super().__init__(zip("nml", sizes, strict=True), k=0, a=("A", 0), b=("B", 0), p=("P", 0))
        self.parallel = parallel
        self.iteration = None
        self.readers, self.writers = defaultdict(set), defaultdict(set)
        self.surplus_reads = defaultdict(int)  # a reduction is read only by its own updates

    def __getitem__(self, name):
        self.read((name,))
        return super().__getitem__(name)

    def read(self, location):
        self.surplus_reads[location] += 1
        if self.iteration and self.iteration not in self.writers[location] and location[0] not in self.parallel:
            self.readers[location].add(self.iteration)

    def write(self, location):
        self.surplus_reads[location] -= 1
        if self.iteration and location[0] not in self.parallel:
            self.writers[location].add(self.iteration)

    def put(self, name, value):
        self.write((name,))
        self[name] = value

    def at(self, pointer, offset):
        buffer, start = self[pointer]
        return buffer, start + offset

    def count(self, index, values):
        for value in values:
            self.put(index, value)
            if index == self.parallel[-1]:
                self.iteration = tuple(self.get(each) for each in self.parallel)
            yield

    def run(self, lines):
        tools = {name: getattr(self, name) for name in ("read", "write", "put", "at", "count")}
        exec("\n".join(lines), {**tools, "E": lambda text: eval(text, {}, self)})

    def conflicts(self, verdict):
        for location, writers in self.writers.items():
            if location[0] in {name for _, name in verdict.reductions}:
                yield from [location] * bool(self.surplus_reads[location])
            elif location[0] in verdict.private:
                yield from [location] * bool(self.readers[location])
            elif writers and len(writers | self.readers[location]) > 1:
                yield location


def test_no_dependent_loop_is_called_independent(marked):
    chance = random.Random(SEED)
    programs = [Generator(chance).program() for _ in range(PROGRAMS)]
    locals_ = "int i, j, h, k = rand(), t, w[9], g[99][99], *a = malloc(9), *b = malloc(9), *p = malloc(9);"
    text = "".join(f"void f{n}(int n, int m, int l) {{ {locals_}\n{each.c}\n}}\n" for n, each in enumerate(programs))
    semantics, loops = marked("random.c", text)
    proven = 0
    for program, loop in zip(programs, loops, strict=True):
        nest = list(itertools.takewhile(lambda each: analyse_loop(each, semantics).independent, perfect_nest(loop)))
        proven += bool(nest)
        verdict = analyse_loop(loop, semantics)
        for depth, sizes in itertools.product(range(1, len(nest) + 1), SIZES):
            machine = Machine(sizes, "ijh"[:depth])
            machine.run(program.python)
            assert list(machine.conflicts(verdict)) == [], f"{program.c} with n, m, l = {sizes}, collapse({depth})"
    assert proven > PROGRAMS // 6
