"""Kernels get the size of their largest block as a limit, only where that is certain, and it stays true."""

import re

import pytest

from tests.toolchains import compile_hip, hip_compiler, run

KERNEL = "__global__ void step(int *x) {}\n"
SPILLS = """
    __global__ void outer(const double *a, double *c, int n) {
      double sum[81] = {};
      for (int k = 0; k < n; k++)
    #pragma unroll
        for (int i = 0; i < 81; i++) sum[i] += a[k * 9 + i / 9 + threadIdx.x] * a[k * 7 + i % 9];
    #pragma unroll
      for (int i = 0; i < 81; i++) c[i * 128 + threadIdx.x] = sum[i];
    }
    void run(const double *a, double *c, int n) { outer<<<1, 128>>>(a, c, n); }
"""


def limits(text):
    return re.findall(r"PORTER_MAX_THREADS\((.*?)\) +void", text)


@pytest.mark.parametrize(
    ("before", "host", "limit"),
    [
        ("", "step<<<n, 128>>>(x); step<<<1, 2 * 96>>>(x);", "192"),
        ("", "dim3 block(16, 8); step<<<n, block>>>(x);", "128"),
        ("", "dim3 block; block.x = 32; if (n) block.y = 4; step<<<n / block.x, block>>>(x);", "128"),
        ("", "dim3 block = dim3(4, 4, 4); auto same = block; step<<<n, same>>>(x);", "64"),
        ("", "int threads = 64; if (n > 9) threads = 256; step<<<n, threads>>>(x);", "256"),
        ("", "step<<<1, std::min(n, 256)>>>(x); step<<<1, n < 512 ? n : 512>>>(x);", "512"),
        ("enum { WIDE = 96 };", "step<<<1, WIDE>>>(x);", "96"),
        ("#define TPB 128", "dim3 block(TPB, 1, 1); step<<<n, block>>>(x);", "TPB"),
        ("const int X = 16, Y = X / 2;", "step<<<n, dim3(X, Y)>>>(x);", "(X) * (Y)"),
        ("#ifndef TPB\n#define TPB 128\n#endif", "step<<<n, TPB>>>(x);", "TPB"),
        ("#ifdef BIG\n#define TPB 512\n#else\n#define TPB 64\n#endif", "step<<<n, TPB>>>(x);", "512"),
        (
            "#define GO(k, t, ...) k<<<1, t>>>(__VA_ARGS__)\n__global__ void big() {}",
            "GO(step, 64, x); GO(big, n);",
            "64",
        ),
        ("", "void *args[] = {&x}; cudaLaunchKernel((void *)step, 1, 32, args, 0, 0);", "32"),
        ("", "cudaFuncSetCacheConfig(step, cudaFuncCachePreferL1); step<<<1, 32>>>(x);", "32"),
        ("#define UP(a, b) (((a) + (b) - 1) / (b))", "int t = 64; step<<<UP(n, t), t>>>(x);", "64"),
        ("", "step<<<1, 1024>>>(x);", None),
        ("", "step<<<1, 64>>>(x); step<<<1, n>>>(x);", None),
        ("", "int t = 64; while (t < n) t *= 2; step<<<1, t>>>(x);", None),
        ("", 'int t = 64; scanf("%d", &t); step<<<1, t>>>(x);', None),
        ("", "int t = 64; std::cin >> t; step<<<1, t>>>(x);", None),
        ("", "int t = 64; int &other = t; other = n; step<<<1, t>>>(x);", None),
        ("void tune(dim3 &block) { block.y = rand(); }", "dim3 b(64); tune(b); step<<<1, b>>>(x);", None),
        ("void tune(int &threads);", "int t = 64; tune(t); step<<<1, t>>>(x);", None),
        ("#define GROW(v) v *= 4", "int t = 64; GROW(t); step<<<1, t>>>(x);", None),
        ("#define GROW() t *= 4", "int t = 64; GROW(); step<<<1, t>>>(x);", None),
        ("#define TPB 32 + 32", "step<<<1, 8 * TPB * 8>>>(x);", None),
        ("#ifndef TPB\n#define TPB 128\n#endif", "step<<<n, 2 * TPB>>>(x);", None),
        ("int threads = 64;", "step<<<n, threads>>>(x);", None),
        ("", "step<<<1, 64>>>(x); auto pointer = step; pointer<<<1, 512>>>(x);", None),
        ("#define GO(what) st##what<<<1, 512>>>(x)", "step<<<1, 64>>>(x); GO(ep);", None),
        ("#define JOIN(a, b) a##b", "step<<<1, 64>>>(x); JOIN(st, ep)<<<1, 512>>>(x);", None),
    ],
)
def test_limit_is_the_largest_block(tree, before, host, limit):
    text = tree.ported("a.cu", f"{before}\n{KERNEL}void run(int *x, int n) {{ {host} }}\n")
    assert limits(text) == ([limit] if limit else [])


def test_sizes_are_followed_through_parameters(tree):
    source = """
        template <int Threads> __global__ void tiled() {}
        template <int Threads> static void run() { tiled<Threads><<<1, Threads>>>(); }
        __global__ void plain() {}
        static void launch(int threads) { plain<<<1, threads>>>(); }
        int main() { run<64>(); run<256>(); launch(32); launch(96); }
    """
    assert limits(tree.ported("a.cu", source)) == ["256", "96"]
    compile_hip("a.cu")


def test_constant_that_the_kernel_cannot_see_is_written_as_a_number(tree):
    text = tree.ported("a.cu", KERNEL + "#define TPB 128\nvoid run(int *x) { step<<<1, TPB>>>(x); }\n")
    assert limits(text) == ["128"]


def test_launches_in_other_files_count_and_namesakes_do_not(tree):
    tree.write("step.h", "__global__ void step(int *x);\n")
    tree.write("step.cu", '#include "step.h"\n' + KERNEL + "void small(int *x) { step<<<1, 64>>>(x); }\n")
    tree.write("main.cu", '#include "step.h"\nint main() { step<<<1, 256>>>(0); }\n')
    tree.write("other/own.cu", "static " + KERNEL + "void run(int *x) { step<<<1, 512>>>(x); }\n")
    tree.port()
    assert [limits(tree.read(name)) for name in ("step.h", "step.cu", "other/own.cu")] == [["256"], ["256"], ["512"]]


@pytest.mark.parametrize(
    "files",
    [
        {"k.cuh": KERNEL, "a.cu": '#include "k.cuh"\nvoid run() { step<<<1, 64>>>(0); }\n'},
        {"include/k.cuh": KERNEL, "a.cu": '#include "include/k.cuh"\nint main() { step<<<1, 64>>>(0); }\n'},
        {"a.cu": 'extern "C" ' + KERNEL + "int main() { step<<<1, 64>>>(0); }\n"},
        {"a.cu": "__global__ void __launch_bounds__(512) step() {}\nint main() { step<<<1, 64>>>(); }\n"},
        {"a.hip": "#include <hip/hip_runtime.h>\n" + KERNEL + "int main() { step<<<1, 64>>>(0); }\n"},
    ],
    ids=["library", "library of headers", "loaded by name", "own bounds", "written in HIP"],
)
def test_kernels_that_others_may_launch_are_left(tree, files):
    for name, text in files.items():
        tree.write(name, text)
    assert "MEAN605" not in {each.rule for each in tree.port()}


@pytest.mark.parametrize(("threads", "limit"), [("512", ["512"]), ("rand()", [])])
def test_a_launch_that_is_merged_later_is_reported_and_mended(tree, threads, limit):
    tree.write("step.h", "__global__ void step(int *x);\n")
    tree.ported("step.cu", '#include "step.h"\n' + KERNEL + "int main() { step<<<1, 64>>>(0); }\n")
    tree.write("new.cu", f'#include "step.h"\n\nvoid more() {{ step<<<1, {threads}>>>(0); }}\n')
    done = tree.run("check", "new.cu")
    assert done.returncode == 1
    assert re.search(r"new.cu:3:\d+: MEAN606", done.stdout)
    tree.port()
    assert limits(tree.read("step.cu")) == limits(tree.read("step.h")) == limit
    assert "MEAN606" not in tree.run("check", "new.cu").stdout


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_limit_keeps_a_kernel_in_registers(tree, release):
    tree.ported("a.cu", SPILLS)
    compile_hip("a.cu", release=release)
    run(*hip_compiler(release), "a.cu", "-O3", "--cuda-device-only", "-S", "-o", "a.s")
    assert re.findall(r"\.(?:vgpr_spill_count|max_flat_workgroup_size): +(\d+)", tree.read("a.s")) == ["128", "0"]


@pytest.mark.parametrize(
    ("name", "build", "limit"),
    [
        ("Makefile", "CUDA_HEADERS = app/k.cuh\nFLAGS = -I$(MPI_INSTALL)/include\n", ["64"]),
        ("tool/Makefile", "tool.so: tool.c\n\tcc -shared tool.c\n", ["64"]),
        ("python/Makefile", "own.so:\n\tcc -shared ../app/*.o\n", []),
        ("CMakeLists.txt", "install(FILES\n  app/k.cuh DESTINATION share)\n", []),
    ],
)
def test_only_builds_that_reach_a_header_make_it_public(tree, name, build, limit):
    tree.write(name, build)
    tree.write("app/main.cu", '#include "k.cuh"\nint main() { step<<<1, 64>>>(0); }\n')
    assert limits(tree.ported("app/k.cuh", KERNEL)) == limit


def test_port_of_a_part_looks_at_the_rest(tree):
    (tree.root / ".git").mkdir()
    tree.write("a.cu", KERNEL + "void run() { step<<<1, 64>>>(0); }\n")
    tree.write("b.cu", "__global__ void step(int *x);\nint main() { step<<<1, 512>>>(0); }\n")
    tree.write("c.cu", "__global__ void alone() {}\nvoid more() { alone<<<1, 32>>>(); }\n")
    assert tree.run("apply", "a.cu", "c.cu").returncode == 0
    assert (limits(tree.read("a.cu")), limits(tree.read("c.cu"))) == ([], ["32"])
