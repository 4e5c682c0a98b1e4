"""A rule for warps does the same however a type or a namespace is spelled."""

import pytest

from tests.respelling import Example, check_respellings

EXAMPLES = [
    Example("WARP104", "cudaDeviceProp", "use($value.warpSize);", "", "", "Own", "struct Own { int warpSize; };"),
    Example(
        "WARP120", "int", "$namespace::WarpReduce<int>::TempStorage room;", "#include <cub/cub.cuh>", namespace="cub"
    ),
    Example("WARP120", "int", "use($namespace::LaneId());", "#include <cub/cub.cuh>", "__device__", namespace="cub"),
    Example(
        "WARP102",
        "unsigned",
        "__shfl_sync($value, 1, 0);",
        "#include <hip/hip_runtime.h>\n#define WARP_SIZE 64",
        "__device__",
        "uint64_t",
    ),
    Example(
        "WARP130",
        "Gate",
        "while (!$value.grab()) {}",
        "struct Gate { int word; __device__ bool grab() { return !atomicExch(&word, 1); } };",
        "__device__",
        "Own",
        "struct Own { __device__ bool grab(); };",
    ),
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda each: f"{each.rule} {each.line}")
def test_every_spelling_is_treated_alike(tree, example):
    check_respellings(tree, example)
