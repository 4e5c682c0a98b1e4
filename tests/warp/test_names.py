"""Which uses of CUDA's warp names are ported, and which are the project's own or AMD's."""

import pytest

from tests.toolchains import LLVM, compile_hip, hip_headers, run

SHUFFLE = "__device__ int next(int x) { return __shfl_down_sync(0xffffffff, x, 1) + warpSize; }\n"


def warp_rules(findings):
    return [finding.rule for finding in findings if finding.rule.startswith("WARP")]


@pytest.mark.parametrize(
    "use",
    [
        "device.warpSize",
        "devices[i + 1].warpSize",
        "(*pointer).warpSize",
        "pointer->warpSize",
        "Gpu::current()->properties().warpSize",
        "all<int>()[0][1].warpSize",
    ],
)
def test_device_property_is_wrapped_whole(tree, use):
    text = tree.ported("a.cu", f"int f(bool b) {{ if (b) return 256 / (int){use}; return {use}; }}\n")
    assert f"(int)porter_warp_size_of({use}); return porter_warp_size_of({use});" in text


@pytest.mark.parametrize("style", ["rename", "header"])
def test_host_queries_give_32(tree, style):
    source = """
        #include <cuda_runtime.h>
        int main() {
          cudaDeviceProp device;
          int lanes = 0;
          device.warpSize = 64;
          if (cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0) != cudaSuccess) return 1;
          return lanes != 32 || device.warpSize != 32;
        }
    """
    runtime = 'extern "C" int hipDeviceGetAttribute(int *value, int, int) { *value = 64; return 0; }'
    tree.ported("a.cpp", source, style=style)
    run(
        LLVM / "bin/clang++",
        "-D__HIP_PLATFORM_AMD__",
        hip_headers(),
        "a.cpp",
        "-x",
        "c++",
        "-",
        "-o",
        "program",
        input=runtime,
    )
    run("./program")


def test_own_variables_members_and_parameters_stay(tree):
    source = """
        struct Plan { int warpSize; Plan() : warpSize(4) {} int twice() const; };
        int Plan::twice() const { return 2 * warpSize + this->warpSize; }
        __device__ int f(int warpSize) { return warpSize; }
        #define WARPS(n, warpSize) ((n) / warpSize)
        int g(const Plan &plan) { const int warpSize = 16; return plan.warpSize + warpSize; }
    """
    tree.write("a.cu", source)
    assert warp_rules(tree.findings()) == []


def test_built_in_is_ported_beside_an_own_member(tree):
    tree.write("plan.h", "struct Plan { int warpSize; };\n")
    text = tree.ported("a.cu", '#include "plan.h"\n__global__ void k(int *x) { __shared__ int s[::warpSize]; }\n')
    assert "s[porter_warp_size]" in text


def test_stand_in_for_cpu_builds_keeps_its_value(tree):
    source = """
        #ifndef __CUDACC__
        #define __device__
        const int warpSize = 1;
        #endif
        __device__ constexpr int lanes() { return warpSize; }
    """
    tree.ported("lanes.h", source)
    tree.write("cpu.cpp", '#include "lanes.h"\nstatic_assert(lanes() == 1);\n')
    tree.write("gpu.hip", '#include "lanes.h"\n__global__ void k() { static_assert(lanes() == 32); }\n')
    run(LLVM / "bin/clang++", "-D__HIP_PLATFORM_AMD__", hip_headers(), "-fsyntax-only", "cpu.cpp")
    compile_hip("gpu.hip", release="7.1")


def test_compatibility_macro_at_the_top_of_a_header(tree):
    tree.write("compat.h", "#pragma once\n#define __shfl_down(x, d) __shfl_down_sync(~0u, x, d)\n")
    tree.ported("a.cu", '#include "compat.h"\n__global__ void k(int *x) { *x = __shfl_down(*x, 1); }\n')
    compile_hip("a.cu", "-Werror")


@pytest.mark.parametrize(
    "source",
    [
        "#include <hip/hip_runtime.h>\n__device__ int f(int x) { return __shfl_down(x, warpSize / 2); }\n",
        "#include <hip/hip_runtime.h>\n__device__ int f(int x) { return __shfl_sync(0xffffffffffffffff, x, 0); }\n",
        "#ifdef USE_HIP\n#define DOWN(x, d) __shfl_down(x, d)\n#else\n#define DOWN(x, d) __shfl_down_sync(~0u, x, d)\n"
        "#endif\n__device__ int f(int x) { return DOWN(x, warpSize / 2); }\n",
        "#include <hip/hip_runtime.h>\n#define __shfl_down_sync(mask, x, d) __shfl_down(x, d)\n" + SHUFFLE,
        "#include <hip/hip_cooperative_groups.h>\nnamespace cg = cooperative_groups;\n",
    ],
    ids=["native", "wide masks", "two vendors", "own mapping", "native groups"],
)
def test_wavefront_aware_code_is_left(tree, source):
    tree.write("a.cu", source)
    assert warp_rules(tree.findings()) == []


def test_renamed_code_with_cudas_masks_is_ported_with_its_headers(tree):
    tree.write("lane.h", "__device__ inline int lane() { return threadIdx.x % warpSize; }\n")
    tree.ported("a.cu", '#include <hip/hip_runtime.h>\n#include "lane.h"\n' + SHUFFLE)
    assert "porter_warp_size" in tree.read("lane.h")


def test_later_additions_to_a_ported_file_are_caught(tree):
    ported = tree.ported("a.cu", SHUFFLE)
    tree.write("a.cu", ported + "__device__ int half() { return warpSize / 2; }\n")
    assert warp_rules(tree.findings()) == ["WARP103"]


def test_group_sections_follow_use(tree):
    tree.write("groups.h", "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n")
    tree.ported("a.cu", '#include "groups.h"\n__global__ void k() { cg::this_grid().sync(); }\n')
    assert "warp/tiles" not in tree.read("porter_hip.h")
    tree.ported("b.cu", '#include "groups.h"\n__global__ void k(int *n) { *n = cg::coalesced_threads().size(); }\n')
    compile_hip("b.cu")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cub::WarpScan<Pair<int, float>>", "hipcub::WarpScan<Pair<int, float>, 32>"),
        ("cub::WarpReduce<int, 16>", "hipcub::WarpReduce<int, 16>"),
        ("cub::WarpLoad<int, (N > 2)>", "hipcub::WarpLoad<int, (N > 2), hipcub::WARP_LOAD_DIRECT, 32>"),
        ("cub::WarpExchange<int, 4>", "hipcub::WarpExchange<int, 4, 32>"),
        ("decltype(cub::LaneId())", "decltype(hipcub::porter_LaneId())"),
    ],
)
def test_cub_keeps_32_lanes(tree, before, after):
    assert f"using T = {after};" in tree.ported("a.cu", f"#include <cub/cub.cuh>\nusing T = {before};\n")


def test_pasted_names_and_own_lane_functions(tree):
    source = """
        #define SHIFT(way, x) __shfl_##way##_sync(~0u, x, 1)
        __device__ inline unsigned __lanemask_lt() { return (1u << threadIdx.x % 32) - 1; }
        struct Pair { int a; __device__ void operator+=(const volatile Pair &other) volatile { a += other.a; } };
        __global__ void k(int *x, volatile Pair *pairs) {
          *x = SHIFT(up, *x) + __lanemask_lt();
          pairs[*x] += pairs[*x + 2];
          pairs[*x] += pairs[*x + 1];
        }
    """
    assert "porter_in_step" in tree.ported("a.cu", source)
    compile_hip("a.cu", release="7.1")


def test_namesakes_outside_gpu_code_stay(tree):
    tree.write("traits.h", "template <bool...> struct __all;\nvoid swap(any &__any) { __any.reset(); }\n")
    tree.write("render.cpp", "#include <engine.h>\nint lanes() { return adapter().warpSize + warpSize; }\n")
    tree.write("plan.h", "struct Plan { int warpSize = 8; };\nPlan &plan();\n")
    tree.write("a.cu", '#include "plan.h"\nint lanes() { return plan().warpSize; }\n')
    assert warp_rules(tree.findings()) == []


def test_size_of_an_unknown_object_is_no_automatic_change(tree):
    tree.write("a.cu", "int lanes() { return library::card().warpSize; }\n")
    assert [(each.rule, each.severity.value) for each in tree.port() if each.subject == "warpSize"] == [
        ("WARP104", "review")
    ]


def test_cub_class_whose_arguments_are_hidden_asks_for_review(tree):
    tree.write("a.cu", "#include <cub/cub.cuh>\ntemplate <class... A> using Sum = cub::WarpReduce<A...>;\n")
    assert [each.severity.value for each in tree.findings() if each.rule == "WARP120"] == ["review"]


def test_new_file_in_a_ported_tree_is_ported_as_with_the_rest(tree):
    header = "#include <cuda_runtime.h>\n#include <cub/cub.cuh>\nusing namespace cub;\n"
    source = '#include "common.h"\nusing Sum = WarpReduce<int>;\n__device__ int f(int t) { return t % warpSize; }\n'
    tree.ported("common.h", header)
    text = tree.ported("new.cu", source)
    assert "WarpReduce<int, 32>" in text
    assert "% porter_warp_size" in text


def test_constant_wavefront_size_compiles_on_rocm_7(tree):
    source = """
        #include <hip/hip_runtime.h>
        #define LANES warpSize
        template <int N> __device__ int same() { return N; }
        __global__ void k(int *x) {
          __shared__ int slots[warpSize];
          static_assert(warpSize == 64 && __AMDGCN_WAVEFRONT_SIZE == 64);
          x[threadIdx.x % warpSize] = same<LANES>() + same<warpSize>() + slots[0];
        }
    """
    assert tree.ported("old.hip", source, rocm="6.3").count("warpSize") == 5
    assert tree.ported("old.hip", source, rocm="7.1").count("warpSize") == 1
    compile_hip("old.hip", release="7.1")
