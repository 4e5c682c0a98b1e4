"""Ports that are checked by compiling them, and by running what runs on the host."""

import os
import re
from pathlib import Path

import pytest

from porter.ir.findings import Severity
from porter.packs.loader import load_packs
from porter.vendors.catalog import catalog_of
from tests.toolchains import HIP_RELEASES, HOME, LLVM, compile_hip, hip_compiler, hip_headers, require, run

HERE = Path(__file__).parent


def ported(tree, name, **settings):
    tree.write(name, (HERE / name).read_bytes())
    assert [each for each in tree.port(**settings) if each.severity is Severity.MANUAL] == []
    return name


@pytest.mark.parametrize(("style", "release"), [("rename", "6.2"), ("rename", "7.1"), ("header", "6.2")])
def test_call_forms_compile(tree, style, release):
    compile_hip(ported(tree, "forms.cu", style=style), release=release)


def test_a_c_file_compiles_without_overloads(tree):
    tree.ported(
        "a.c", "#include <cuda_runtime_api.h>\nvoid f(void **p) { struct cudaDeviceProp d; cudaMallocHost(p, 4); }\n"
    )
    run(require(LLVM / "bin/clang"), "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", hip_headers(), "a.c")


@pytest.mark.parametrize("release", HIP_RELEASES)
def test_host_results_are_cudas(tree, release):
    """The program checks itself, and passes under nvcc as it stands."""
    source = ported(tree, "host_meanings.cu")
    run(*hip_compiler(release), "--cuda-host-only", "-c", source, "-o", "host.o")
    run(LLVM / "bin/clang++", "host.o", "-o", "host")
    assert run("./host") == "PASS\n"
    run(*hip_compiler(release), "--cuda-device-only", "-fsyntax-only", source)


def test_every_stand_in_compiles(tree):
    compile_hip(ported(tree, "intrinsics.cu"))


def test_directed_rounding_matches_the_processors(tree):
    sections = Path(load_packs().by_name["dialect"].folder, "support")
    run(require(LLVM / "bin/clang++"), f"-I{sections}", HERE / "directed_rounding.cpp", "-o", "rounding")
    assert run("./rounding") == "0 0\n"


def test_unfused_arithmetic_stays_unfused(tree):
    tree.ported("a.cu", "__global__ void k(float *x) { x[0] = __fadd_rn(__fmul_rn(x[1], x[2]), x[3]); }\n")
    assembly = run(*hip_compiler(), "--cuda-device-only", "-O2", "-S", "a.cu", "-o", "-")
    assert "v_mul_f32" in assembly
    assert "v_fma" not in assembly


def test_launch_bounds_become_wavefronts(tree):
    tree.ported("a.cu", "__global__ void __launch_bounds__(512, 2) k() {}\n")
    code = run(*hip_compiler(), "--cuda-device-only", "-S", "-emit-llvm", "a.cu", "-o", "-")
    assert '"amdgpu-waves-per-eu"="4"' in code


def test_guards_are_those_of_amds_headers():
    for row in catalog_of(load_packs()).amd_headers.values():
        path = require(HOME / "hip-6.2/include") / row.name
        assert not os.path.exists(path) or re.search(rf"#\s*define\s+{row.guard}\b", path.read_text(errors="replace"))


@pytest.mark.parametrize("style", ["rename", "header"])
def test_no_call_is_left_that_amds_runtime_refuses(tree, style):
    code = run(*hip_compiler(), "--cuda-host-only", "-S", "-o", "-", ported(tree, "forms.cu", style=style))
    assert "hipDeviceSynchronize" in code
    assert not re.findall(r"hipProfiler\w+|hipCtx(?:Synchronize|GetFlags|\w+Config)|hipDeviceSetLimit", code)


def test_guarded_fragment_still_serves_host_code(tree):
    tree.write("sizes.cu", "#ifndef SIZES\n#define SIZES 1\nconst int size = 4;\n#endif\n")
    tree.write("kernel.cu", '#ifndef K\n#define K 1\n#include "sizes.cu"\nextern "C"__global__ void k() {}\n#endif\n')
    tree.write("host.cpp", '#include "sizes.cu"\ntypedef int int2;\n')
    tree.port()
    assert tree.read("kernel.cu").startswith("#ifndef K\n#define K 1\n#include <hip/")
    compile_hip("kernel.cu")
    run("g++", "-fsyntax-only", "host.cpp")


@pytest.mark.parametrize("style", ["rename", "header"])
def test_c_headers_may_be_included_with_c_linkage(tree, style):
    tree.write("plain.h", "#include <cuda.h>\n#include <cuda_runtime_api.h>\nvoid check(cudaError_t status);\n")
    tree.write("plain.c", '#include "plain.h"\n')
    tree.write("outside.cpp", 'extern "C" {\n#include "plain.h"\n}\n')
    tree.write("inside.cpp", '#ifdef __cplusplus\nextern "C" {\n#endif\n#include <cuda.h>\nCUdevice device;\n}\n')
    tree.port(style=style)
    includes = ("-D__HIP_PLATFORM_AMD__", hip_headers())
    run("gcc", "-fsyntax-only", *includes, "plain.c", "outside.cpp", "inside.cpp")


def test_own_operators_under_gcc(tree):
    operators = """
        #include <cuda_runtime.h>
        inline float2 operator/(float2 a, float2 b) { return make_float2(a.x / b.x, a.y / b.y); }
        static inline void operator+=(float2 &a, const float2 &b) { a.x += b.x; a.y += b.y; }
        inline float2 operator-(const float2 &a) { return make_float2(-a.x, -a.y); }
        inline float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
    """
    tree.write("vectors.h", operators)
    tree.write("main.cpp", '#include "vectors.h"\nint main() { float2 v{2, 4}; v += -v / v; return v.y != 3; }\n')
    assert [each.line for each in tree.port() if each.severity is Severity.REVIEW] == [5]
    run("g++", "-D__HIP_PLATFORM_AMD__", hip_headers(), "main.cpp", "-o", "main")
    run("./main")


def test_address_in_volatile_memory_is_no_read(tree):
    kernel = """
        __global__ void visit(volatile int *seen) {
          seen[threadIdx.x] = threadIdx.x % warpSize;
          seen[threadIdx.x] += seen[threadIdx.x + 1];
          atomicExch((int *)&seen[0], 1);
        }
    """
    assert "porter_in_step" in tree.ported("a.cu", kernel)
    compile_hip("a.cu")
