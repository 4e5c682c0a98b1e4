"""The programming models that porter tells apart, under the names that reports and profiles use."""

from typing import NamedTuple


class Model(NamedTuple):
    title: str
    ported_to: str = ""  # the model that takes its place on AMD's GPUs
    needs_gpu: bool = True  # False for standard language features, which many CPU codes use too


MODELS = {
    "cuda": Model("CUDA", "hip"),
    "cuda-fortran": Model("CUDA Fortran", "openmp-offload"),
    "openacc": Model("OpenACC", "openmp-offload"),
    "hip": Model("HIP"),
    "openmp-offload": Model("OpenMP offload"),
    "opencl": Model("OpenCL"),
    "sycl": Model("SYCL"),
    "kokkos": Model("Kokkos"),
    "raja": Model("RAJA"),
    "do-concurrent": Model("do concurrent", needs_gpu=False),
    "cpp-parallel-algorithms": Model("C++ parallel algorithms", needs_gpu=False),
}
