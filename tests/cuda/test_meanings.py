"""Code whose meaning changes is reported at its line, and code that merely resembles it is not."""

import textwrap

import pytest

from porter.ir.findings import Severity

# `// !` marks the lines that must be reported; no other may be.
CASES = {
    "capability": """
        void f(cudaDeviceProp d, Version v) {
          printf("%d.%d", d.major, d.minor);
          std::cout << d.major << std::endl;
          if (d.major < 3 || v.major > 8) return;
          if (d.major >= 8) tensor_cores(); // !
          printf("%d", cores(d.major, d.minor)); // !
        }""",
    "shared memory": """
        #define TILE 128
        typedef double real;
        constexpr int BYTES = TILE * TILE * sizeof(real);
        __global__ void small() { __shared__ float a[TILE][TILE]; }
        __global__ void large() {
          __shared__ real a[TILE][32];
          __shared__ real b[TILE][33]; // !
        }
        void f(int unknown) {
          cudaFuncSetAttribute(small, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
          cudaFuncSetAttribute(small, cudaFuncAttributeMaxDynamicSharedMemorySize, unknown); // !
          small<<<1, 1, BYTES>>>(); // !
          small<<<1, 1, unknown>>>();
        }""",
    "device-side launches": """
        __device__ void spawn() {
          if (true) { child<<<1, 1>>>(); } // !
          cudaDeviceSynchronize(); // !
        }
        void host() { child<<<1, 1>>>(); cudaDeviceSynchronize(); }""",
    "loading by name": """
        void f() {
          void *h = dlopen("libcublas.so.12", 1); // !
          dlsym(h, "cublasCreate_v2"); // !
          dlsym(h, "own_function");
          puts("could not open libcuda.so");
        }""",
    "run-time source": """
        const char *source = R"(
          __global__ void k(int *x) {
            *x = __shfl_sync(~0u, *x, 0); // !
          })";
        const char *option = "--gpu-architecture=compute_80"; // !
        void f(nvrtcProgram p) {
          nvrtcCreateProgram(&p, source, "k.cu", 0, NULL, NULL); // !
        }""",
    "libcu++": """
        #include <cuda/std/chrono> // !
        cuda::std::chrono::seconds a; // !
        void f() { at::cuda::barrier(); cuda::launch(); }""",
    "directed rounding": "__device__ double f(double x) { return __fma_ru(x, x, 1); } // !",
}


@pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
def test_exactly_the_marked_lines_are_reported(tree, case):
    text = textwrap.dedent(case).lstrip()
    tree.write("a.cu", text)
    reported = {each.line for each in tree.port() if each.severity.reaches(Severity.REVIEW)}
    assert reported == {number for number, line in enumerate(text.splitlines(), 1) if "// !" in line}


def test_textures_depend_on_the_target(tree):
    tree.write("a.cu", "__device__ float f(cudaTextureObject_t t) { return tex2D<float>(t, 0, 0); }\n")
    rules = [{each.rule for each in tree.findings(target=target)} for target in ("lumi", "mi300a")]
    assert ["MEAN107" in each for each in rules] == [False, True]


def test_native_hip_keeps_its_own_meanings(tree):
    text = "#include <hip/hip_runtime.h>\n__global__ void __launch_bounds__(64, 2) k(int *x) { *x = min(*x, 1); }\n"
    assert tree.ported("a.cu", text) == text
