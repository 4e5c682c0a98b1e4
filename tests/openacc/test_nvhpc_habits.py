"""What NVIDIA's HPC compiler takes or supplies by itself in C++, and others do not."""

import pytest

from porter.ir.findings import Severity
from tests.openacc.test_builds import left
from tests.openmp import run_openmp
from tests.rocm import gpus_in, on_amd
from tests.toolchains import run

__all__ = ["on_amd"]

RESTRICTED = """
    #include <cstdio>
    #include "steps.h"
    void add(real *restrict to, const real * restrict from) {
      #pragma acc kernels copy(to[0:2]) copyin(from[0:2])
      for (int i = 0; i < 2; i++) to[i] += from[i];
    }
    int main() {
      real u[] = {1, 2}, v[] = {10, 20};
      add(u, v);
      printf("%g", u[1]);
    }
"""
CALLS_RUNTIME = """
    #include "extremes.h"
    #ifndef SERIAL
    #include <cuda_runtime.h>
    #endif
    int main() {
      int a[2];
      #pragma acc parallel loop copyout(a)
      for (int i = 0; i < 2; i++) a[i] = min(i, 1);
      return cudaDeviceSynchronize();
    }
"""
CMAKE = """
    cmake_minimum_required(VERSION 3.21)
    project(app CXX)
    set(CMAKE_CXX_FLAGS "-acc -cuda")
    add_executable(app main.cpp)
"""


def test_restrict_is_spelt_for_every_compiler_and_still_parts_the_pointers(tree):
    tree.write("steps.h", "typedef double real;\nvoid add(real *restrict, const real *restrict from);\n")
    source = tree.write("main.cpp", RESTRICTED)
    assert left(tree.port()) == []
    assert "parallel for" in tree.read("main.cpp")
    assert run_openmp(source) == "22"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("other.c", "void f(int *restrict p);\n"),
        ("other.cpp", "int restrict(int *restrict);\nint g(int a) { return a * restrict(&a); }\n"),
        ("other.cpp", "#define restrict\nvoid f(int *restrict p);\n"),
    ],
)
def test_restrict_stays_where_compilers_take_it(tree, name, text):
    tree.write("main.cpp", "void f() {\n#pragma acc serial\n;\n}\n")
    assert tree.ported(name, text) == text


@pytest.mark.parametrize("style", ["rename", "header"])
@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Makefile", "app: m.o\n\tpgc++ -acc -Mcuda -o $@ m.o\nm.o: main.cpp\n\tpgc++ -acc -c $< -o $@\n", "make"),
        ("Makefile", "CXX = nvc++\nCXXFLAGS = -acc\napp: main.o\n\t$(CXX) -acc -cuda -o $@ $^\n", "make"),
        ("CMakeLists.txt", CMAKE, "cmake -B out && make -C out && cp out/app ."),
        ("build.sh", "#!/bin/sh\nnvc++ -acc -cuda main.cpp -o app\n", "sh build.sh"),
    ],
)
def test_runtime_that_no_flag_names_is_found_and_linked(tree, on_amd, style, name, text, command):
    tree.write("extremes.h", "#include <math.h>\n#define min(a, b) ((a) < (b) ? (a) : (b))\n")
    tree.write("main.cpp", CALLS_RUNTIME)
    tree.write(name, text if text is CMAKE else text.encode())
    assert left(tree.port(style=style)) == []
    run("sh", "-ec", command, env=on_amd)
    assert "libamdhip64" in run("readelf", "-d", "app")
    assert gpus_in("app") == {"gfx90a"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_flag_with_a_typeset_dash_is_reported(tree, encoding):
    tree.write("main.c", "int main(void) {\n#pragma acc serial\n;\n}\n")
    tree.write("Makefile", "app:\n\tpgcc -acc \N{EN DASH}ta=tesla main.c\n".encode(encoding))
    [finding] = (each for each in tree.findings() if each.severity is Severity.MANUAL)
    assert (finding.path, finding.line) == ("Makefile", 2) and "hyphen" in finding.message
