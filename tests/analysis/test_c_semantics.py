"""The C-family semantic layer, with no system header at hand."""

import pytest

from porter.analysis.usage import usage_of
from porter.errors import UnreadableError
from porter.frontends.c.clang import client
from porter.ir.program import Block, Call, Element, Literal, Loop, Operation, Shape, Storage, Unknown, walk


@pytest.mark.parametrize("name", ["types.c", "types.cpp"])
def test_an_unknown_type_is_never_taken_for_int(marked, tree, name):
    tree.write("include/precision.h", "typedef float real_t;\n")
    text = """
        #include <mpi.h>
        #include "precision.h"
        void f(MPI_Comm world, lost_t *cells, real_t rows[][SIZE], size_t n) {
          lost_t first = 0, more[3];
          /*HERE*/ first = more[0];
        }
        """
    semantics, (statement,) = marked(name, text)

    def type_of(variable):
        return semantics.symbol(variable, statement.span.start).type

    unknown = [type_of("world"), type_of("first"), type_of("cells").element, type_of("more").element]
    assert {each.shape for each in unknown} == {Shape.UNKNOWN}
    assert (type_of("rows").shape, type_of("rows").extents) == (Shape.POINTER, (None, "SIZE"))
    assert (type_of("rows").element.element.base, type_of("n").base) == ("real", "integer")


def test_bounds_keep_their_macros_since_another_build_may_change_them(marked):
    text = """
        #define N 4
        #define MATRIX(name, rows, columns) name[rows + 1][columns]
        typedef double row[N];
        void f(double MATRIX(a, N, 2 * N), row b[N + 2]) { /*HERE*/ a[0][0] = 1; }
        """
    semantics, (statement,) = marked("bounds.c", text)
    extents = [semantics.symbol(name, statement.span.start).type.extents for name in "ab"]
    assert extents == [("N + 1", "2 * N"), ("N + 2", "N")]


def test_a_loop_with_an_undeclared_bound_is_kept_and_its_macros_expanded(marked):
    text = "#define AT(i) a[(i) * WIDTH + 1]\nvoid f(int *a) { /*HERE*/ for (int i = N; i >= 0; i -= 2) AT(i) = 0; }\n"
    _, (loop,) = marked("loop.c", text)
    assert (loop.first.name, loop.first.symbol, loop.inclusive, loop.step.integer) == ("N", None, True, -2)
    assert text[slice(*loop.span)] == "for (int i = N; i >= 0; i -= 2) AT(i) = 0;"
    match loop.body[0].expression.target:
        case Element(span, _, (Operation(_, "+", (Operation(_, "*"), Literal(integer=1))),)):
            assert text[slice(*span)] == "AT(i)"
        case other:
            pytest.fail(repr(other))


def test_every_branch_is_read_in_a_build_that_takes_it(marked):
    text = """
        #if PRECISION == 8
        typedef double real;
        #else
        typedef float real;
        #endif
        #undef GPU
        void f(real *a) {
        #if defined(_OPENACC) && defined(GPU) && PRECISION == 8
          /*HERE*/ for (int i = 0; i < 8; i++) a[i] = 0;
        #else
          /*HERE*/ a[0] = 1;
        #endif
        }
        """
    semantics, statements = marked("builds.c", text)
    assert isinstance(statements[0], Loop)
    assert [semantics.symbol("a", each.span.start).type.element.size for each in statements] == [8, 4]


def test_members_of_a_template_in_a_header_that_relies_on_its_includer(marked, tree):
    tree.write("main.cpp", 'using index_t = long;\n#include "grid.hpp"\n')
    text = """
        template <class T> struct Grid {
          T *cells; index_t n;
          void add(const Grid &other);
        };
        template <class T> void Grid<T>::add(const Grid &other) {
          /*HERE*/ for (index_t i = 0; i < n; ++i) this->cells[i] += other.cells[i];
        }
        """
    semantics, (loop,) = marked("grid.hpp", text)
    variables = usage_of([loop], semantics).variables
    assert {name: use.symbol.storage for name, use in variables.items()} == {
        "n": Storage.MEMBER,
        "cells": Storage.MEMBER,
        "other": Storage.PARAMETER,
    }
    assert variables["cells"].written_through
    assert variables["n"].symbol.type.base == "integer"


def test_cuda_needs_no_toolkit(marked):
    text = """
        __global__ void fill(float *x) { /*HERE*/ x[threadIdx.x] = 0; }
        void launch(float *x, cudaStream_t stream) { /*HERE*/ fill<<<1, 64, 0, stream>>>(x); }
        """
    semantics, (store, launch) = marked("fill.cu", text)
    assert isinstance(store.expression.target, Element)
    assert isinstance(launch.expression, Call)
    assert semantics.definition(launch.expression).body == (store,)


def test_what_the_parser_drops_is_unknown_and_keeps_its_extent(marked):
    text = "void f(int *a, int n) { /*HERE*/ { a[0] = 1; /*HERE*/ n = @ a[1]; a[2] = 1; } }\n"
    semantics, (block, broken) = marked("broken.c", text)
    assert isinstance(block, Block)
    assert any(isinstance(node, Unknown) for node in walk(broken))
    assert text[slice(*broken.span)] == "n = @ a[1];"
    assert usage_of([block], semantics).variables["n"].written


def test_latin_1_crlf_and_a_byte_order_mark_keep_offsets(marked):
    text = b'\xef\xbb\xbf/* \xe5 */\r\nvoid f(int *a) {\r\n  puts("\xf6");\r\n  /*HERE*/ a[0] = 1;\r\n}\r\n'
    _, (statement,) = marked("bytes.c", text)
    assert text[slice(*statement.span)] == b"a[0] = 1;"


def test_a_crash_costs_one_file(marked):
    with pytest.raises(UnreadableError, match="libclang"):
        marked("deep.c", "void f(int x) { /*HERE*/ if (x) ;" + " else if (x) ;" * 100_000 + "}\n")
    assert marked("fine.c", "void f(int x) { /*HERE*/ x = 1; }\n")[1] != [None]


def test_a_parse_that_never_ends_is_stopped(marked, monkeypatch):
    monkeypatch.setattr(client, "SECONDS_ALLOWED", 0.3)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
    with pytest.raises(UnreadableError, match="seconds"):
        marked("slow.c", f"#define M0\n{doubling}void f(int x) {{ M60 /*HERE*/ x = 1; }}\n")
