"""What `verify` says of kernels, and of undefined behaviour."""

import json

SOURCE = """
    #include <hip/hip_runtime.h>
    #include "sums.h"
    template <int Side> __global__ void outer(const double *a, double *c, int n) {
      double sum[Side * Side] = {};
      for (int k = 0; k < n; k++)
    #pragma unroll
        for (int i = 0; i < Side * Side; i++) sum[i] += a[k * 9 + i / Side + threadIdx.x] * a[k * 7 + i % Side];
    #pragma unroll
      for (int i = 0; i < Side * Side; i++) c[i * 128 + threadIdx.x] = sum[i];
    }
    template __global__ void outer<9>(const double *, double *, int);
    extern "C" __global__ void __launch_bounds__(64) claim(int *flag) { atomicCAS(flag, 0, 1); }
    __device__ int forgetful(int *x) { *x = 0.5; }
"""
HEADER = """
    __device__ __noinline__ inline void add(float *sum) { atomicAdd(sum, 1.f); }
    namespace tally { static __global__ void twice(float *sum) { add(sum); atomicAdd(sum + 1, 2.f); } }
    inline void run(float *sum) { tally::twice<<<1, 64>>>(sum); }
    void (*runner)(float *) = run;
"""


def test_kernels_are_listed_with_their_costs(tree, on_amd):
    tree.write("a.hip", SOURCE)
    tree.write("sums.h", HEADER)
    report = json.loads(tree.run("verify", "--format", "json", env=on_amd).stdout)
    outer, twice, claim = report["kernels"]
    assert (outer["name"], outer["path"], outer["line"]) == ("outer<9>", "a.hip", 3)
    assert outer["spills"] > 0 and outer["scratch"] > 0
    assert (outer["registers"], outer["occupancy"], outer["atomic_loops"]) == (128, 4, 0)
    assert (twice["name"], twice["path"], twice["spills"], twice["atomic_loops"]) == ("tally::twice", "sums.h", 0, 2)
    assert (claim["name"], claim["atomic_loops"], claim["max_threads"]) == ("claim", 0, 64)
    assert [(each["line"], each["option"]) for each in report["undefined_behaviour"]] == [(13, "return-type")]


def test_text_says_what_to_do_and_still_passes(tree, on_amd):
    tree.write("a.hip", SOURCE)
    tree.write("sums.h", HEADER)
    done = tree.run("verify", env=on_amd)
    assert done.returncode == 0
    for expected in ("a.hip:3: outer<9>", "__launch_bounds__", "sums.h:2: tally::twice: 2 loops", "a.hip:13: non-void"):
        assert expected in done.stdout
    assert "outer" not in tree.run("verify", "--no-kernels", env=on_amd).stdout
