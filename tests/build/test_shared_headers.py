"""Headers that C, C++ and CUDA sources share go on building with each compiler."""

from porter.ir.findings import Severity
from tests.toolchains import run


def build(tree, environment, *recipe):
    tree.write("Makefile", ("all:\n" + "".join(f"\t{line}\n" for line in recipe)).encode())
    tree.port()
    run("make", env=environment)


def test_qualifiers_that_only_the_gpus_pass_defines(tree, on_amd):
    header = """
        #ifdef __CUDA_ARCH__
        #define SMALL __device__ __forceinline__
        #elif defined(__cplusplus)
        #define SMALL static inline
        #else
        #define SMALL static
        #endif
        #ifdef __CUDA_ARCH__
        #ifndef HERE
        #define HERE __device__
        #endif
        #endif
        #include "host.h"
        SMALL int one(void) { return 1; }
        HERE static inline int two(void) { return 2; }
    """
    tree.write("shared.h", header)
    tree.write("host.h", "#ifndef HERE\n#define HERE\n#endif\n")
    tree.write("k.cu", '#include "shared.h"\n__global__ void k(int *x) { *x = one() + two(); }\n')
    tree.write("main.c", '#include "shared.h"\nint main(void) { return one() + two(); }\n')
    build(tree, on_amd, "nvcc -c k.cu", "gcc main.c")
    assert run("sh", "-c", "./a.out; echo $?") == "3\n"


def test_own_vector_types_give_way_to_those_that_a_header_brings(tree, on_amd):
    own = "#ifndef __VECTOR_TYPES_H__\n#define __align__(n) __attribute__((aligned(n)))\n"
    own += "typedef struct __align__(8) { float x, y; } float2;\n#endif\nstruct __align__(32) Pair { float2 a, b; };\n"
    tree.write("types.h", own)
    tree.write("main.c", '#include <cuComplex.h>\n#include "types.h"\nint main() { return sizeof(struct Pair); }\n')
    build(tree, on_amd, "gcc main.c -lcudart -c", "gcc main.o")
    assert run("sh", "-c", "./a.out; echo $?") == "32\n"


def test_plan_that_is_kept_in_an_int_is_reported(tree):
    tree.write("a.cu", "#include <cufft.h>\nint stored();\nvoid f() { cufftHandle plan = stored(); }\n")
    assert [each.rule for each in tree.findings() if each.severity is Severity.MANUAL] == ["FFT102"]


def test_macros_for_one_generation_follow_the_functions_that_use_them(tree, on_amd):
    lines = """
        #if __CUDA_ARCH__ >= 530
        #define ONE 1
        #endif
        enum { STEPS = 5, MASK = -1 << STEPS };
        static_assert(MASK == -32, "");
        #if __CUDA_ARCH__ >= 530
        __device__ int one() { return ONE; }
        #endif
    """
    tree.write("k.cu", lines)
    build(tree, on_amd, "nvcc -c k.cu")
    assert (tree.root / "k.o").exists()


def test_scaling_that_returns_nothing_and_a_head_in_a_macro(tree, on_amd):
    lines = """
        #include <utility>
        __device__ void operator*=(float2 &a, const float2 &b) { a.x *= b.x, a.y *= b.y; }
        __device__ void operator*=(float2 &a, const float &b) { a.x *= b, a.y *= b; }
        #define HEAD template <class T> __device__ decltype(std::declval<T>().x)
        HEAD first(T v) { return v.x; }
        __global__ void k(float2 *v, double s) { *v *= s; v->y = first(*v); }
    """
    tree.write("k.cu", lines)
    build(tree, on_amd, "nvcc -c k.cu")
    assert (tree.root / "k.o").exists()
