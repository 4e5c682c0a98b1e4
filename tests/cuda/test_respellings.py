"""A rule that depends on a type does the same however the type is spelled."""

import pytest

from tests.respelling import Example, check_respellings, respellings
from tests.toolchains import hip_compiler, run

BLAS = "#include <cublas_v2.h>"
MENDED = [
    Example("NVCC109", "uint3", "k<<<1, $value>>>();", "__global__ void k();"),
    Example("NVCC109", "uint3", "dim3 size = $value;"),
    Example("NVCC109", "dim3", "uint3 size = $value;", other_type="uint3"),
    Example("NVCC109", "dim3", "$value = make_uint3(1, 2, 3);", other_type="uint3"),
    Example("NVCC109", "uint3", "$value = threadIdx;", specifier="__device__", other_type="dim3"),
    Example("NVCC111", "float4", "$type first{2 * 3.f};", other_type="float"),
    Example("NVCC111", "float4", "$value = {1, 2};", other_type="Pair", other_preamble="struct Pair { int a, b; };"),
    Example("NVCC111", "float", "float4 first{$value};", other_type="float4"),
    Example("CUDA125", "CUdeviceptr", "$value += 8;", "#include <cuda.h>"),
    Example("CUDA120", "cudaMemLocation", "cudaMemAdvise(0, 8, cudaMemAdviseSetAccessedBy, $value);"),
]
REPORTED = [
    Example("CUDA125", "CUdeviceptr", "use($value + 8);", "#include <cuda.h>"),
    Example("MEAN102", "cudaDeviceProp", "if ($value.major >= 8) use();", "", "", "Own", "struct Own { int major; };"),
    Example("LIB107", "cudaDeviceProp", "use($value.hostNumaId);", "", "", "Own", "struct Own { int hostNumaId; };"),
    Example("LIB104", "cublasOperation_t", "if ($value == 1) use();", BLAS),
    Example("LIB105", "cublasOperation_t", 'use("NTC"[$value]);', BLAS),
    Example("LIB610", "cublasOperation_t", "$type cleared{}; use(cleared);", BLAS),
    Example("FFT102", "cufftHandle", "$value = -1;", "#include <cufft.h>"),
    Example("CUB102", "int", "$namespace::ScanTileState<int> state;", "#include <cub/cub.cuh>", namespace="cub"),
    Example("THRUST101", "int", "use($namespace::cuda::par);", "#include <thrust/sort.h>", namespace="thrust"),
]


@pytest.mark.parametrize("example", [*MENDED, *REPORTED], ids=lambda each: f"{each.rule} {each.line}")
def test_every_spelling_is_treated_alike(tree, example):
    check_respellings(tree, example)


@pytest.mark.parametrize("example", MENDED, ids=lambda each: f"{each.rule} {each.line}")
def test_a_mixture_of_spellings_compiles(tree, example):
    *_, program = (each for _, each in respellings(example) if not each.is_generic)
    program.write(tree)
    tree.port()
    run(*hip_compiler("6.2"), "--cuda-host-only", "-fsyntax-only", "main.cu")
