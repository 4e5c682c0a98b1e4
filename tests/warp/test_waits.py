"""Locks and waits between lanes are reported; loops that only look like them are not."""

import pytest

LOCK, WAIT, SPLIT, BARRIER = ["WARP130"], ["WARP131"], ["WARP132"], ["WARP134"]
LANE = "int lane = threadIdx.x % 32;\n"
SUM = "__device__ int sum(int x) {{ return x + __shfl_xor_sync(0xffffffff, x, 1); }}\n"
KERNEL = SUM + "__global__ void k(int *p, volatile int *flag, int x) {{\n" + LANE + "{}\nflag[1] = p[1];\n}}\n"


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("while (atomicCAS(p, 0, 1) != 0); x++; atomicExch(p, 0);", LOCK),
        ("if (lane == 0) { while (atomicExch(&p[x], 1)) __nanosleep(8); }", LOCK),
        ("int old; do { old = atomicCAS(p, 0, 1); } while (old);", LOCK),
        ("bool done = false; while (!done) { if (atomicCAS(p, 0, 1) == 0) { x++; done = true; } }", LOCK),
        ("while (atomicCAS(p, 0, threadIdx.x + 1)) {}", WAIT),
        ("while (flag[lane] == 0) {}", WAIT),
        ("int seen; do { seen = atomicAdd(p, 0); } while (seen < x);", WAIT),
        ("__shared__ volatile int go; if (threadIdx.x == 0) while (!go);", WAIT),
        ("if (lane % 2) x = __shfl_sync(~0u, x, 0); else x = __shfl_sync(~0u, -x, 1);", SPLIT),
        ("if (lane < 16) { p[lane] = x; __syncwarp(); } else { __syncwarp(); x = p[lane - 16]; }", SPLIT),
        ("int i = blockIdx.x * 64 + threadIdx.x; if (i < x) p[i] = sum(p[i]); else sum(0);", SPLIT),
        ("if (threadIdx.x < 5) { p[0] = sum(x); return; } p[1] = sum(-x);", SPLIT),
        (
            "int warp = threadIdx.x / warpSize; if (warp == 0) { p[0] = 1; __syncthreads(); } else __syncthreads();",
            BARRIER,
        ),
        ("if (threadIdx.x < x) { p[0] = 1; __syncthreads(); } else __syncthreads();", BARRIER),
        ("switch (threadIdx.x / 32) { case 0: __syncthreads(); break; default: __syncthreads(); }", BARRIER),
        ("if (lane < 8) x = __shfl_sync(0xffff, x, 0); else x = __shfl_sync(0xffff, x, 9);", SPLIT),
        ("int tid = threadIdx.x % 32; if (tid == 0) while (atomicCAS(p, 0, 1));", LOCK),
        ("if (threadIdx.x == 0 || x) while (atomicCAS(p, 0, 1));", LOCK),
        ("if (threadIdx.x == 0) while (atomicCAS(p, 0, 1)); p[threadIdx.y] = 0;", LOCK),
        ("if (blockIdx.x == 1) while (atomicCAS(p, 0, 1));", LOCK),
        ("bool mine = false; while (!mine) { int seen = *flag; mine = __all_sync(~0u, seen == lane); }", WAIT),
        ("if (threadIdx.x == 0) while (!*flag); if (threadIdx.x == 32) *flag = 1;", WAIT),
        ("while (*(volatile int *)p == 0) __nanosleep(8);", WAIT),
        ("bool leads = !threadIdx.x; if (x > 0 && leads) while (atomicCAS(p, 0, 1));", []),
        ("if (threadIdx.x) return; while (atomicCAS(p, 0, 1));", []),
        ("if (threadIdx.x % 64 == 0) while (atomicCAS(p, 0, 1));", []),
        ("if (blockIdx.x * blockDim.x + threadIdx.x == x) while (atomicCAS(p, 0, 1));", []),
        ("if (p[threadIdx.x] < x) { p[0] = 1; __syncthreads(); } else __syncthreads();", []),
        ("if (threadIdx.x == 31) flag[x] = 1; __syncthreads(); if (!threadIdx.x) while (!flag[x - 1]);", []),
        ("if (threadIdx.x < 128) { p[0] = 1; __syncthreads(); } else __syncthreads();", []),
        ("if (x > 3) { p[0] = sum(1); __syncthreads(); } else { __syncthreads(); p[0] = sum(2); }", []),
        ("int row = threadIdx.x / 32; if (p[row]) x = sum(1); else x = sum(2);", []),
        ("if (lane < 5) x = 1; x = sum(x); if (lane) return; p[0] = x;", []),
        ("if (threadIdx.x == 0) { while (atomicCAS(p, 0, 1)); }", []),
        ("if (threadIdx.x == 0) while (*flag < gridDim.x);", []),
        ("int old = *p, seen; do { seen = old; old = atomicCAS(p, seen, seen * 2); } while (seen != old);", []),
        ("int old = *p; while (atomicCAS(p, old, old + x) != old) old = *p;", []),
        ("while (atomicCAS(&p[x], 0, 1) != 0) x = (x + 1) % 64;", []),
        ("while ((x = atomicAdd(p, 1)) < 100) p[x] = 0;", []),
        ("for (int i = 0; i < x; i++) if (atomicExch(p, 1) == 0) p[2] = i;", []),
        ("for (int i = 0; i < x; i++) lane = flag[i];", []),
        ("if (threadIdx.x < 32) x = __shfl_sync(~0u, x, 0); else x = __shfl_sync(~0u, -x, 1);", []),
        ("if (lane < 16) x = __shfl_sync(0xffff, x, 0); else x = __shfl_sync(0xffff0000, x, 16);", []),
    ],
)
def test_reported_on_the_first_run_and_the_second(tree, body, rules):
    tree.write("a.cu", KERNEL.format(body))
    for findings in (tree.port(), tree.findings()):
        assert [each.rule for each in findings if each.rule in LOCK + WAIT + SPLIT + BARRIER] == rules


def test_lock_that_one_thread_of_a_block_takes(tree):
    lock = "__device__ void lock(int *p) { while (atomicCAS(p, 0, 1)); }\n"
    tree.write("a.cu", lock + "__global__ void k(int *p) { if (threadIdx.x == 0) { lock(p); } }\n")
    assert "WARP130" not in {each.rule for each in tree.findings()}


def test_volatile_memory_with_barriers_stays(tree):
    loop = "for (int d = 64; d; d /= 2) { if (t < d) s[t] += s[t + d]; __syncthreads(); }"
    assert loop in tree.ported("a.cu", f"__device__ void sum(volatile int *s, int t) {{ {loop} }}\n")


def found(tree):
    return [(each.rule, each.path, each.line) for each in tree.findings() if each.rule in LOCK + WAIT + SPLIT + BARRIER]


@pytest.mark.parametrize(("block", "rules"), [("128", []), ("dim3(64, 4)", []), ("dim3(32, 4)", LOCK)])
def test_the_shape_of_the_block_decides(tree, block, rules):
    tree.write("lock.cuh", "#define ACQUIRE(p) while (atomicCAS((p), 0, 1) != 0)\n")
    kernel = "__global__ void k(int *p) { if (threadIdx.x == 0) ACQUIRE(p); }"
    tree.write("a.cu", f'#include "lock.cuh"\n{kernel}\nvoid run(int *p) {{ k<<<1, {block}>>>(p); }}\n')
    assert found(tree) == [(rule, "lock.cuh", 1) for rule in rules]


@pytest.mark.parametrize(("guard", "rules"), [("threadIdx.x == 0", []), ("threadIdx.x % 32 == 0", LOCK)])
def test_lock_through_an_inherited_method_in_other_files(tree, guard, rules):
    base = """
        namespace locks {
        struct Base { int word; __device__ bool grab() { return atomicCAS(&word, 0, 1) == 0; } };
        }
        using namespace locks;
    """
    tree.write("base.cuh", base)
    tree.write("gate.cuh", '#include "base.cuh"\nstruct Gate : Base { __device__ void take() { while (!grab()); } };\n')
    tree.write("a.cu", f'#include "gate.cuh"\n__global__ void k(Gate *gate) {{ if ({guard}) gate->take(); }}\n')
    tree.write("other/b.cu", "__device__ bool grab();\n__global__ void k() { while (!grab()); }\n")
    assert found(tree) == [(rule, "gate.cuh", 2) for rule in rules]


def test_barrier_and_flag_that_a_header_hides(tree):
    header = """
        typedef volatile int Flag;
        struct Queue { Flag *ready; };
        __device__ inline void meet() { __syncthreads(); }
        __device__ inline void finish() { meet(); }
    """
    source = """
        #include "team.cuh"
        __device__ void roles(int warp) { if (warp == 0) finish(); else meet(); }
        __global__ void k(Queue queue) {
          roles(threadIdx.x >> 5);
          while (!queue.ready[threadIdx.x]) {}
          queue.ready[threadIdx.x + 1] = 1;
        }
    """
    tree.write("team.cuh", header)
    tree.write("a.cu", source)
    assert sorted(found(tree)) == [("WARP131", "a.cu", 5), ("WARP134", "a.cu", 2)]


def test_lanes_are_kept_in_step_in_a_macro(tree):
    source = """
        #define FOLD(by) sums[t] += sums[t + by]
        __device__ void finish(int *given, int t) { auto *sums = (volatile int *)given; FOLD(2); FOLD(1); }
    """
    assert "sums[t] += porter_in_step(sums[t + by])" in tree.ported("a.cu", source)
