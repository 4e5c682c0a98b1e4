"""The types and values of expressions. Each example passes one to `probe`."""

import pytest

from porter.discovery import discover
from porter.frontends.c.clang import semantics
from porter.frontends.c.syntax.tree import syntax_of
from porter.settings import Settings
from porter.vendors.project import Project
from porter.vendors.types import constants_in, types_in


def probed(tree, text):
    """Writes the files, parted by `---`: main.cu, then other.h."""
    for name, content in zip(("main.cu", "other.h"), text.split("---"), strict=False):
        tree.write(name, content)
    project = Project(discover(["."], Settings()), Settings())
    _ = project.index
    unit = project.unit("main.cu")
    call = syntax_of(unit).expression_at(unit.text.index("probe")).call
    return unit, project, (call.configuration or call.arguments)[-1]


def spelled(options):
    return " or ".join(f"{'own ' if each.record else ''}{each.name}{'*' * each.depth}" for each in options)


@pytest.fixture
def without_libclang(monkeypatch):
    monkeypatch.setattr(semantics, "ask", lambda *question: pytest.fail("the declarations settle this"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("void f(long unsigned n, float x) { probe(2 * n + x); }", "float"),
        ("void f(char a) { probe(a << 2ul); }", "int"),
        ("void f(float4 *v) { const auto &w = v[1]; probe(&w.x); }", "float*"),
        ("void f(uint3 n) { { int n; } probe(n); }", "uint3"),
        ("const cudaDeviceProp &current(); void f() { auto card = current(); probe(card); }", "cudaDeviceProp"),
        ("void f(hipDeviceProp_t card) { decltype(card) other; probe(other); }", "hipDeviceProp_t"),
        ("void f(std::vector<cudaDeviceProp> all) { for (auto &each : all) probe(each); }", "cudaDeviceProp"),
        (
            '#include "other.h"\nvoid f(B *b) { probe(b->v); } --- struct A { uint3 v; }; typedef struct : A {} B;',
            "uint3",
        ),
        ("struct A { dim3 size() const; void f(); }; void A::f() { probe(this->size().x); }", "unsigned int"),
        (
            "#ifdef A\n#define REAL float\n#else\n#define REAL double\n#endif\nvoid f(REAL x) { probe(x); }",
            "float or double",
        ),
        ("#define FIRST(a) (a[0])\n#define V FIRST(v)\nvoid f(int2 *v) { probe(V); }", "int2"),
        ("#define RUN probe(n)\nvoid f(uint3 n) { RUN; }", "uint3"),
        ("namespace own { struct float4 {}; void f(float4 v) { probe(v); } }", "own float4"),
        ("#ifndef __CUDACC__\nstruct float4 {};\n#endif\nvoid f(float4 v) { probe(v); }", "float4"),
        ("void f(float x) { probe(x > 0 ? sqrtf(x) : fabs(x)); }", "float"),
        ("void f() { probe(make_float2(1, threadIdx.x)); }", "float2"),
        ("void f(real x) { probe(2 * x); }", ""),
        ("void f() { auto x = elsewhere(); probe(x); }", ""),
        ("template <class T> void f(T x) { probe(x); }", ""),
        ("typedef A B; typedef B A;\n#define M M\nvoid f(A a) { auto b = b; probe(a + b + M); }", ""),
    ],
)
def test_types_from_declarations(tree, without_libclang, text, expected):
    unit, project, expression = probed(tree, text)
    assert spelled(types_in(unit, project).of(expression)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("float4 g(float4); float g(float); void f(float4 v) { probe(g(v.x)); }", "float"),
        ("template <class T> T g(T); void f(uint3 n) { probe<<<1, g(n)>>>(); }", "uint3"),
        ("template <class T> struct Box { T *p; }; void f(Box<cudaDeviceProp> b) { probe(b.p); }", "cudaDeviceProp*"),
        ("struct A {}; auto g() { return A(); } void f() {\n#ifdef B\nprobe(g());\n#endif\n}", "own A"),
        ("float2 operator*(float, float2); void f(float2 v) { probe(2 * v); }", "float2"),
        ("template <class T> T g(T); void f(real x) { probe(g(x)); }", ""),
        ("template <class T> T g(T); typedef Missing<2> M; void f(M m) { auto x = g(m); probe(x); }", ""),
        ("template <class T> T g(T); struct A { Missing<2> m; }; void f(A a) { probe(g(a.m)); }", ""),
    ],
)
def test_types_from_libclang(tree, text, expected):
    unit, project, expression = probed(tree, text)
    assert spelled(types_in(unit, project).of(expression)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "template <class T> void f(T *x) { probe(*x); } void g(uint3 *n) { f(n); }",
        "template <class T> struct A { T x; void f() { probe(x); } }; A<uint3> a;",
        "#define RUN(n) probe(n)\nvoid f(uint3 m) { RUN(m); }",
    ],
)
def test_a_parameter_may_have_the_types_that_it_is_given(tree, without_libclang, text):
    unit, project, expression = probed(tree, text)
    assert types_in(unit, project).is_a(expression, {"uint3"}) is None
    assert types_in(unit, project).may_be(expression, {"uint3"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#define KIB(n) ((n) << 10)\nenum { A = 3, B }; void f() { constexpr int n = B; probe(KIB(n + 1)); }", 5120),
        ("const int n = 1; void f() { const size_t n = 0x10ul; probe(n > 2 ? (int)n / 3 : 0); }", 5),
        ("struct A { char c; double2 d; float f[3]; }; typedef A B; void f() { probe(sizeof(B)); }", 48),
        ("void f() { unsigned short a[4][2]; probe(sizeof(a) + sizeof(float *)); }", 24),
        ("const int n = 1; void f(int n) { probe(n); }", None),
        ("#ifdef A\n#define N 1\n#else\n#define N 2\n#endif\nvoid f() { probe(N); }", None),
        ("struct A { A a; };\n#define N N + N\nvoid f() { probe(sizeof(A) + N); }", None),
    ],
)
def test_constants(tree, text, expected):
    unit, project, expression = probed(tree, text)
    assert constants_in(unit, project).value(expression) == expected
