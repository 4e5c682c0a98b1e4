"""The checklist finds what a code uses, and nothing that it merely mentions."""

import pytest

USES = [
    ("cuda", "a.cu", "\n__global__ void k() {}"),
    ("cuda", "a.c", "\n#include <cuda_runtime.h>"),
    ("cuda", "a.cpp", "\nvoid f() { cudaDeviceSynchronize(); }"),
    ("hip", "a.cu", "\n#include <hip/hip_runtime.h>\n__global__ void k() {}"),
    ("hip", "a.hip", "\n__global__ void k() {}"),
    ("hip", "a.f90", "program p\nuse hipfort\nend"),
    ("cuda-fortran", "a.F90", "program p\nUSE CUDAFOR\nend"),
    ("cuda-fortran", "a.cuf", "module m; contains\nattributes(global) subroutine k()\nend subroutine\nend"),
    ("openacc", "a.c", "void f(int n) {\n#  pragma acc wait\n}"),
    ("openacc", "a.c", 'void f(int n) {\n_Pragma("acc wait")\n}'),
    ("openacc", "a.f", "      PROGRAM P\nC$ACC WAIT\n      END"),
    ("openmp-offload", "a.c", "void f() {\n#pragma omp target\n{} }"),
    ("openmp-offload", "a.f90", "program p\n  !$OMP TARGET\n!$omp end target\nend"),
    ("opencl", "a.c", "\n#include <CL/cl.h>"),
    ("opencl", "a.cl", "\n__kernel void k() {}"),
    ("sycl", "a.cpp", "\n#include <CL/sycl.hpp>"),
    ("kokkos", "a.cpp", "\nvoid f() { Kokkos::fence(); }"),
    ("raja", "a.cpp", '\n#include "RAJA/RAJA.hpp"'),
    ("do-concurrent", "a.f90", "program p\ndo concurrent (i=1:2)\nend do\nend"),
    ("cpp-parallel-algorithms", "a.cpp", "\nvoid f() { std::sort(std::execution::par_unseq, a, b); }"),
]
LOOK_ALIKES = {
    "omp.c": "void f(int target) {\n#pragma omp parallel for\nfor (;;) {}\n// #pragma omp target\n}\n",
    "text.cpp": 'const char *s = "cudaMalloc sycl::queue #pragma acc";  /* Kokkos::View __global__ */\n',
    "own.c": "static int cudaFree(int acc) { return acc; }\nint g() { return cudaFree(1); }\n",
    "omp.f90": "real, target :: acc\n!$omp parallel\n! use cudafor\n!!$acc kernels\nprint *, '!$acc x'\nend\n",
    "list.cl": "(defun lisp () nil)\n",
    "tool.py": "# import torch\nimport numba\nfrom . import cupy\nname = 'pycuda'\n",
}


def names(entries):
    return [entry["name"] for entry in entries]


@pytest.mark.parametrize(("model", "name", "text"), USES)
def test_model_with_its_evidence(scan, model, name, text):
    models = scan({name: (text + "\n").encode()})["models"]
    assert [(each["name"], each["evidence"]) for each in models] == [(model, {"path": name, "line": 2})]


def test_look_alikes_are_no_gpu_code(scan):
    report = scan(LOOK_ALIKES)
    assert (report["verdict"], report["models"], report["python"], report["findings"]) == ("no-gpu", [], [], [])


def test_documentation_is_only_a_clue(scan):
    report = scan({"README.md": "# A\nA CUDA version is planned.\n", "a.c": "int a;\n"})
    assert (report["verdict"], report["models"]) == ("no-gpu", [])
    assert report["clues"] == [{"name": "CUDA", "advice": "", "evidence": {"path": "README.md", "line": 2}}]


def test_standard_parallelism_needs_an_offloading_build(scan):
    assert scan({"a.f90": "do concurrent (i=1:2)\nend do\nend\n"})["verdict"] == "no-gpu"
    assert scan({"Makefile": "FLAGS = -stdpar=gpu\n"})["models"][0]["on_gpu"]


def test_libraries_with_counterparts_and_coverage(scan):
    source = """
        #include <cublas_v2.h>
        #include <cudnn.h>
        #include <nccl.h>
        void f() { cublasCreate(&h); cublasCreate(&g); cublasXtCreate(&x); cudnnCreate(&d); ncclGroupEnd(); }
    """
    libraries = scan({"a.cu": source, "b.f90": "use cufft\nend\n"})["libraries"]
    assert {
        each["name"]: (each["hip"], each["roc"], each["calls_covered"], each["calls_used"]) for each in libraries
    } == {
        "cuBLAS": ("hipBLAS", "rocBLAS", 1, 2),
        "cuDNN": (None, "MIOpen", 0, 1),
        "NCCL": (None, "RCCL", 1, 1),
        "cuFFT": ("hipFFT", "rocFFT", 0, 0),
    }


def test_frameworks_and_applications(scan):
    files = {
        "a.cpp": "#include <AMReX_MultiFab.H>\n#include <petscksp.h>\n",
        "CMakeLists.txt": "project(lammps CXX)\n",
        "run.sh": "# namd3 input\nsrun /opt/bin/gmx_mpi mdrun\n",
    }
    report = scan(files)
    assert names(report["frameworks"]) == ["AMReX", "PETSc"]
    assert sorted(names(report["applications"])) == ["GROMACS", "LAMMPS"]


@pytest.mark.parametrize(
    ("name", "text", "package", "severities"),
    [
        ("a.py", "import os, torch.nn as nn", "PyTorch", []),
        ("a.py", "from numba import jit, cuda", "Numba CUDA", ["manual"]),
        ("a.py", "def f():\n    from pycuda.compiler import SourceModule", "PyCUDA", ["manual"]),
        ("requirements.txt", "torchvision\ntorch>=2  # no cuda", "PyTorch", ["note"]),
        ("requirements.txt", "cupy-cuda12x==13.0", "CuPy", ["review"]),
        ("pyproject.toml", 'dependencies = ["numpy", "jax[cuda12]"]', "JAX", ["review"]),
        ("environment.yml", "dependencies:\n  - cudatoolkit=11.8", "CUDA wheels", ["review"]),
    ],
)
def test_python_dependencies(scan, name, text, package, severities):
    report = scan({name: text + "\n"})
    assert names(report["python"]) == [package]
    assert [finding["severity"] for finding in report["findings"]] == severities


@pytest.mark.parametrize(
    ("source", "findings"),
    [
        ("using Space = Kokkos::CudaSpace;", [("SITE106", "manual")]),
        ("using Policy = RAJA::cuda_exec<256>;", [("SITE106", "manual")]),
        ("#ifdef APP_USE_CUDA\nusing Space = Kokkos::Cuda;\n#endif", []),
        ("using A = RAJA::cuda_exec<256>;\nusing B = RAJA::hip_exec<256>;", []),
        ("#ifdef KOKKOS_ENABLE_CUDA\nint e = cudaFree(0);\n#endif", [("SITE105", "review")]),
    ],
)
def test_portable_framework_tied_to_nvidia(scan, source, findings):
    assert [(each["rule"], each["severity"]) for each in scan({"a.cpp": source + "\n"})["findings"]] == findings


KERNEL = "__global__ void k() {}\n"
REGION = "void f() {\n#pragma omp target\n{}\n}\n"


@pytest.mark.parametrize(
    ("files", "is_mixed"),
    [
        ({"a.cpp": KERNEL + REGION}, True),
        ({"a.cu": '#include "a.h"\n', "a.h": f"#ifndef A_H\n#define A_H\n{REGION}#endif\n"}, True),
        ({"a.cu": KERNEL + "void f() {\n#pragma omp parallel\n{}\n}\n"}, False),
        ({"a.cpp": f"#if A\n{KERNEL}#else\n{REGION}#endif\n"}, False),
        ({"a.cpp": "#include <hip/hip_runtime.h>\nint e = hipFree(0);\n" + REGION}, False),
        ({"a.c": f"{REGION}#if 1\n#else\n{KERNEL}#endif\n"}, False),
        ({"a.cpp": f"{REGION}#if 0\n{KERNEL}#endif\n{KERNEL}"}, True),
        ({"a.cu": KERNEL, "b.cpp": REGION}, False),
    ],
)
def test_kernels_and_offload_in_one_unit(scan, files, is_mixed):
    manual = [each["rule"] for each in scan(files)["findings"] if each["severity"] == "manual"]
    assert manual == ["SITE102"] * is_mixed


@pytest.mark.parametrize(("handler", "severity"), [("has_gpu = False", "note"), ("raise SystemExit", "manual")])
def test_an_import_that_may_fail_is_no_obstacle(tree, handler, severity):
    tree.write("plot.py", f"try:\n    import pycuda.driver\nexcept ImportError:\n    {handler}\n")
    assert [each.severity.value for each in tree.findings() if each.rule == "SITE104"] == [severity]
