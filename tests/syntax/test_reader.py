"""The reader of C and C++: statements, expressions and declarations."""

import random

import pytest

from porter.frontends.c.syntax.flow import can_complete
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Form, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.source import Language


def read(text):
    return syntax_of(CUnit("example.cu", text, Language.C))


def body_of(text):
    return next(read(f"void f() {{ {text} }}").functions()).body.statements


def bracketed(expression):
    """With parentheses around every operation."""
    parts = [bracketed(each) for each in expression.operands]
    forms = {
        Op.BINARY: lambda: f"({parts[0]} {expression.operator} {parts[1]})",
        Op.ASSIGNMENT: lambda: f"({parts[0]} {expression.operator} {parts[1]})",
        Op.CONDITIONAL: lambda: "({} ? {} : {})".format(*parts),
        Op.PREFIX: lambda: f"({expression.operator} {parts[0]})",
        Op.POSTFIX: lambda: f"({parts[0]} {expression.operator})",
        Op.MEMBER: lambda: f"({parts[0]} {expression.operator} {expression.name})",
        Op.CALL: lambda: f"{parts[0]}({', '.join(parts[1:])})",
        Op.INDEX: lambda: f"{parts[0]}[{parts[1]}]",
        Op.CAST: lambda: f"(({expression.type.name}{'*' * expression.type.pointers}) {parts[0]})",
        Op.PARENTHESES: lambda: parts[0],
        Op.UNKNOWN: lambda: "?",
    }
    return forms.get(expression.kind, lambda: expression.text)()


LEVELS = ["||", "&&", "|", "^", "&", "== !=", "<= >=", "<< >>", "+ -", "* / %"]
TIGHTEST = 20


def random_expression(chance, depth):
    """Its text with as few parentheses as C allows, its text with all of them, and how tightly it binds."""

    def operand(least):
        text, full, level = random_expression(chance, depth - 1)
        return text if level >= least else f"({text})", full

    shape = chance.choice(["binary"] * 4 + ["assign", "choose", "prefix", "cast", "call", "member"]) if depth else ""
    if shape == "binary":
        level = chance.randrange(len(LEVELS))
        symbol, (left, full_left), (right, full_right) = (
            chance.choice(LEVELS[level].split()),
            operand(level + 2),
            operand(level + 3),
        )
        return f"{left} {symbol} {right}", f"({full_left} {symbol} {full_right})", level + 2
    if shape == "assign":
        symbol, (value, full) = chance.choice(["=", "+=", ">>="]), operand(1)
        return f"x {symbol} {value}", f"(x {symbol} {full})", 1
    if shape == "choose":
        texts, fulls = zip(operand(2), operand(1), operand(1), strict=True)
        return "{} ? {} : {}".format(*texts), "({} ? {} : {})".format(*fulls), 1
    if shape in ("prefix", "cast"):
        symbol = chance.choice(["-", "!", "*", "&", "++"] if shape == "prefix" else ["(unsigned int)", "(T*)"])
        text, full = operand(TIGHTEST - 1)
        return f"{symbol} {text}", f"({symbol} {full})", TIGHTEST - 1
    if shape == "call":
        name = chance.choice(["f", "g<int, 2>", "a::b<c<d>>"])
        (one, full_one), (other, full_other) = operand(1), operand(1)
        return f"{name}({one}, {other})", f"{name}({full_one}, {full_other})", TIGHTEST
    if shape == "member":
        text, full = operand(1)
        return f"p[{text}]->m", f"(p[{full}] -> m)", TIGHTEST
    leaf = chance.choice(["a", "b", "1.5e-3f", "0x1F", "std::npos"])
    return leaf, leaf, TIGHTEST


@pytest.mark.parametrize("seed", range(4))
def test_expressions_follow_the_precedence_of_c(seed):
    chance = random.Random(seed)
    for _ in range(150):
        text, full, _ = random_expression(chance, 4)
        assert bracketed(body_of(f"return {text};")[0].expression) == full, text


def random_statement(chance, depth):
    """Its text, and the kind and text of it and of each statement in it."""
    gap = chance.choice([" ", "\n", "\r\n\t", " /* } ; if ( */ ", " // else {\n", "\n#pragma unroll\n"])
    shape = chance.choice(["block", "else", "for", "do", "while", "simple"]) if depth else "simple"
    inner = [random_statement(chance, depth - 1) for _ in range({"block": 3, "else": 2, "simple": 0}.get(shape, 1))]
    texts = [text for text, _ in inner]
    if shape == "simple":
        kind, text = chance.choice(
            [
                (Form.SIMPLE, "float a[2] = {1, 2}, *b;"),
                (Form.SIMPLE, "k<T> << <1, n>> >(\";\", '}');"),
                (Form.SIMPLE, "struct { int a; } s;"),
                (Form.SIMPLE, "each(v, [&](int i) {});"),
                (Form.SIMPLE, ";"),
                (Form.RETURN, "return {a, b};"),
                (Form.BREAK, "break;"),
            ]
        )
    else:
        kind, pattern = {
            "block": (Form.BLOCK, "{{ {} {} {} }}"),
            "else": (Form.IF, "if (a < b) {} else {}"),
            "for": (Form.FOR, "for (;;) {}"),
            "do": (Form.DO, "do {} while (f(a));"),
            "while": (Form.WHILE, "while (a) {}"),
        }[shape]
        text = pattern.replace(" ", "\0").replace("\0", gap.replace("{", "{{").replace("}", "}}")).format(*texts)
    return text, [(kind, text), *(each for _, listed in inner for each in listed)]


def statements_under(statement):
    inner = (
        statement.statements if statement.kind is Form.BLOCK else filter(None, [statement.body, statement.otherwise])
    )
    return [statement, *(each for one in inner for each in statements_under(one))]


@pytest.mark.parametrize("seed", range(4))
def test_statements_start_and_end_where_they_were_written(seed):
    chance = random.Random(seed)
    for _ in range(60):
        text, expected = random_statement(chance, 4)
        syntax = read(f"void f() {{ {text} }}")
        found = statements_under(next(syntax.functions()).body)[1:]
        assert [(each.kind, syntax.unit.text[each.start : each.end]) for each in found] == expected
        assert all(syntax.statement_at(each.start) is each for each in chance.sample(found, len(found)))


PIECES = [
    *"if else for do while case default return struct enum class typedef using namespace template operator".split(),
    *'new auto int const extern decltype a b MACRO __global__ 1 "s"'.split(),
    *"( ) ( ) [ ] { } { } < > >> <<< >>> ; ; , : :: ? = * & . -> ... ~".split(),
    *("\n#define M(a) ", "\n"),
]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_tree_whose_nodes_nest(seed):
    chance = random.Random(seed)
    for _ in range(500):
        text = " ".join(chance.choices(PIECES, k=chance.randrange(1, 30)))
        syntax = read(chance.choice([text, f"void f() {{ {text} }}"]))
        for root in [syntax.root, *map(syntax.directive, syntax.unit.directives)]:
            for node in root.walk():
                edges = [node.start, *(edge for child in node.children for edge in child.span), node.end]
                assert edges == sorted(edges), text
                assert all(child.parent is node for child in node.children)


@pytest.mark.parametrize(
    "text",
    ["if (a) b(); else " * 5000 + "last();", "a = " * 5000 + "last();", "(" * 5000 + "last()" + ")" * 5000 + ";"],
    ids=["else if", "assignments", "parentheses"],
)
def test_no_chain_is_too_long(text):
    syntax = read(f"void f() {{ {text} }}")
    assert syntax.expression_at(syntax.unit.text.index("last")).call.text == "last()"


def summary(declared):
    written = declared.type
    stars = "*" * written.pointers + "&" * written.is_reference + "[]" * len(declared.extents)
    return f"{declared.kind.name.lower()} {'::'.join([*declared.qualifiers, declared.name])}: {written.name}{stars}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "static const unsigned int a = 1, *b, c[2][3];",
            "variable a: unsigned int; variable b: unsigned int*; variable c: unsigned int[][]",
        ),
        ("std::map<int, std::pair<a, b>> &m = f(1, 2), n;", "variable m: map&; variable n: map"),
        ("float (*rows)[3];", "variable rows: float*[]"),
        ("typedef real (*Step)(int a);", "alias Step: real*"),
        ("__shared__ __align__(16) real *RESTRICT tile UNUSED;", "variable tile: real*"),
        ("dim3 block(16, 16), grid{1};", "variable block: dim3; variable grid: dim3"),
        ("HOST_DEVICE real norm(real x) { return x; }", "function norm: real"),
        ("template <class T, int N = (1 > 2)> __global__ void __launch_bounds__(256) k(T *x) {}", "function k: void"),
        ("template <> void LAUNCH_BOUNDS(N) k<int>(int *x);", "function k: void"),
        (
            "template <class T> Table<T>::Table(int n) : a{n}, b(n) {} int x;",
            "function Table::Table: ; variable x: int",
        ),
        ("auto size() const -> size_t;", "function size: size_t"),
        ("float2 &operator+=(float2 &a, float2 b);", "function operator+=: float2&"),
        ("struct point *make(int n) { return 0; } int x;", "function make: point*; variable x: int"),
        (
            "typedef struct __align__(8) { int a; } Pair, *Link;",
            "record : ; variable a: int; alias Pair: struct; alias Link: struct*",
        ),
        (
            "class API B final : public A<1>, C { public: B(); private: int n : 3; };",
            "record B: ; function B: ; variable n: int",
        ),
        ("enum class Mode : char { A = 1 << 2, B };", "enum Mode: ; enumerator A: ; enumerator B: "),
        ("BEGIN_NAMESPACE\nnamespace a::b { using V = const float4 *; }", "namespace a::b: ; alias V: float4*"),
        ('extern "C" { void f(); } extern "C" int g();', "namespace : ; function f: void; function g: int"),
        (
            "namespace cg = cooperative_groups; using namespace cg; using a::b;",
            "alias cg: cooperative_groups; using_namespace : cg; using b: b",
        ),
        ("#ifdef A\nvoid f(int a) {\n#else\nvoid f(long a) {\n#endif\n}\nint x;", "function f: void; variable x: int"),
    ],
)
def test_declarations(text, expected):
    assert "; ".join(map(summary, read(text).declarations())) == expected


@pytest.mark.parametrize(
    "text", ["f(a * b);", "a * b + c;", "a.b = c;", "delete p;", "a < b && c > d;", "k<<<1, 1>>>(a);"]
)
def test_expressions_declare_nothing(text):
    assert isinstance(body_of(text)[0].children[0], Expression)


def test_a_kernel_has_its_attributes_template_and_parameters():
    syntax = read("template <class T, int N> __global__ void __launch_bounds__(N, 2) k(const T *x, int n = 3) {}")
    kernel = next(syntax.functions())
    assert "__global__" in kernel.specifiers
    assert [(name, syntax.unit.quote(*span)) for name, span in kernel.attributes] == [("__launch_bounds__", "N, 2")]
    assert [(each.kind, each.name) for each in kernel.template] == [
        (Entity.TYPE_PARAMETER, "T"),
        (Entity.VALUE_PARAMETER, "N"),
    ]
    assert [summary(each) for each in kernel.parameters] == ["parameter x: T*", "parameter n: int"]
    assert kernel.parameters[1].initialiser.text == "3"


def test_a_launch_has_its_configuration_and_arguments():
    launch = body_of("ns::k<float><<<dim3(a, b), n >> 1>>>(x, y);")[0].expression
    assert (launch.name, launch.operands[0].qualifiers) == ("k", ("ns",))
    assert [each.text for each in launch.configuration] == ["dim3(a, b)", "n >> 1"]
    assert [each.text for each in launch.arguments] == ["x", "y"]


def test_loops_have_their_conditions():
    loops = body_of("for (int i = 0; i < n; ++i); for (auto &x : xs); do a(); while (b); if (int c = d()); for (;;);")
    assert [each.condition and each.condition.text for each in loops] == ["i < n", None, "b", "d()", None]
    assert loops[1].clauses[0].declared[0].is_element


def test_macros_that_stand_as_statements():
    found = body_of("FOR_EACH(i, n) { a(); }\nUNROLL\nfor (;;) b();\nTRACE(x)\nint y; VECTOR(float) v;")
    assert [each.kind for each in found] == [Form.MACRO, Form.MACRO, Form.FOR, Form.MACRO, Form.SIMPLE, Form.SIMPLE]
    assert found[0].body.text == "{ a(); }"


def test_the_bodies_of_macros_and_lambdas_are_read():
    text = "#define RUN(n) do { \\\n each([=] __device__ (int i) { if (i) x[i] = n; }); \\\n} while (0)\n"
    store = read(text).expression_at(text.index("x[i]")).user
    assert store.is_written
    assert [each.kind for each in store.ancestors() if isinstance(each, Statement)][:2] == [Form.SIMPLE, Form.IF]
    assert "__device__" in store.enclosing(Declared).specifiers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if (a) return;", True),
        ("if (a) return; else { b(); exit(1); }", False),
        ("while (true) { if (a) return; }", False),
        ("for (;;) { if (a) break; }", True),
        ("for (;;) { switch (a) { case 1: break; } }", False),
        ("switch (a) { case 1: return; }", True),
        ("switch (a) { case 1: return; default: throw b; }", False),
        ("switch (a) { case 1: break; default: return; }", True),
        ("{ a();\n#ifdef B\nreturn;\n#endif\n}", True),
    ],
)
def test_whether_a_statement_can_complete(text, expected):
    assert can_complete(body_of(text)[0]) is expected
