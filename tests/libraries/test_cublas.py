"""Ported cuBLAS calls are compiled against AMD's signatures, and run against a BLAS on the host."""

from pathlib import Path

import pytest

from porter.vendors.legacy_blas import legacy_routines
from tests.toolchains import HOME, LLVM, compile_hip, require, run

HOST_BLAS = Path(__file__).with_name("host_blas.c")


def output_of(tree, library_headers, *sources):
    clang = require(LLVM / "bin/clang")
    # The stand-in headers number each enum from 0.
    run(clang, "-c", "-DOP_N=0", HOST_BLAS, "-o", "host_blas.o")
    flags = ["-D__HIP_PLATFORM_AMD__", f"-I{require(HOME / 'hip-6.2')}/include", f"-I{library_headers}", "-O1"]
    run(clang, *flags, *sources, "host_blas.o", "-lm", "-lstdc++", "-o", "program")
    return run(tree.root / "program").split()


@pytest.mark.parametrize(("suffix", "style"), [("c", "rename"), ("cpp", "rename"), ("c", "header")])
def test_legacy_calls_share_one_handle_and_error(tree, library_headers, suffix, style):
    tree.write(
        f"main.{suffix}",
        """
        #include <stdio.h>
        #include "cublas.h"
        #define GEMM cublasDgemm
        void fail(void);
        int main(void) {
          double a[] = {1, 2, 3, 4}, c[] = {1, 1, 1, 1};
          const char as_it_is = 'N';
          cublasInit();
          GEMM('t', as_it_is, 2, 2, 2, 2, a, 2, a, 2, 0.5f, c, 2);
          printf("%g %g %g %d\\n", c[0], c[1], cublasDdot(4, a, 1, a, 1) + cublasDnrm2(2, a + 2, 1), cublasGetError());
          fail();
          printf("%d\\n", cublasGetError() != CUBLAS_STATUS_SUCCESS);
          printf("%d\\n", cublasGetError());
          return cublasShutdown();
        }
        """,
    )
    tree.write(
        f"fail.{suffix}", "#include <cublas.h>\nvoid fail(void) { cublasDgemm('n','n',-1,1,1,1,0,1,0,1,0,0,1); }\n"
    )
    findings = tree.port(**({"style": style} if style == "header" else {}))
    assert {finding.severity for finding in findings} == {"automatic"}
    assert output_of(tree, library_headers, f"main.{suffix}", f"fail.{suffix}") == ["10.5", "22.5", "35", "0", "1", "0"]


def test_every_legacy_routine_fits_hipblas(tree, library_headers):
    def argument(type_name):
        return "'u'" if type_name.startswith("hipblas") else f"{type_name}()" if type_name else "0"

    calls = [f"{name}({', '.join(map(argument, each.parameters))});" for name, each in legacy_routines().items()]
    assert len(calls) > 140
    tree.ported("all.cu", "#include <cublas.h>\nvoid all() {\n" + "\n".join(calls) + "\n}\n")
    compile_hip("all.cu", f"-I{library_headers}", "--cuda-host-only")


def test_the_current_api_is_not_taken_for_the_legacy_one(tree):
    text = tree.ported(
        "a.cu",
        """
        #include <cublas_v2.h>
        #define SCALE(...) cublasDscal(__VA_ARGS__)
        #define VECTOR x, 1
        auto dot = cublasDdot;
        void scale(cublasHandle_t h, double *x, double *by) { cublasDscal(h, 4, by, VECTOR); }
        """,
    )
    assert "porter" not in text
    assert text.count("hipblasDscal(") == 2


def test_a_pointer_to_a_legacy_routine_stays_manual(tree):
    tree.write("a.c", "#include <cublas.h>\nfloat (*norm)(int, const float *, int) = cublasSnrm2;\n")
    tree.port()
    assert [finding.rule for finding in tree.findings()] == ["BLAS102"]


def test_grouped_gemm_and_packed_triangles(tree, library_headers):
    tree.ported(
        "main.cpp",
        """
        #include <cstdio>
        #include <cublas_v2.h>
        int main() {
          cublasHandle_t h;
          cublasCreate(&h);
          double x[] = {2, 3, 4}, y[] = {0, 0, 0}, alpha[] = {1, 10}, beta[] = {0, 0};
          double *a[] = {x, x + 1, x + 2}, *c[] = {y, y + 1, y + 2};
          cublasOperation_t op[] = {CUBLAS_OP_N, CUBLAS_OP_N};
          int one[] = {1, 1}, sizes[] = {2, 1};
          cublasDgemmGroupedBatched(h, op, op, one, one, one, alpha, a, one, a, one, beta, c, one, 2, sizes);
          double full[] = {1, 2, 0, 3, 4, 0}, packed[3], back[4] = {};
          cublasDtrttp(h, CUBLAS_FILL_MODE_LOWER, 2, full, 3, packed);
          cublasDtpttr(h, CUBLAS_FILL_MODE_UPPER, 2, packed, back, 2);
          printf("%g %g %g %g %g %g %g", y[0], y[1], y[2], back[0], back[1], back[2], back[3]);
        }
        """,
    )
    assert output_of(tree, library_headers, "main.cpp") == ["4", "9", "160", "1", "0", "2", "4"]


def test_calls_whose_form_differs_compile(tree, library_headers):
    text = tree.ported(
        "a.cu",
        """
        #include <cublas_v2.h>
        #define N CUBLAS_OP_N
        void all(cublasHandle_t h, __half *x, void *p, void *const *many, const cuComplex *const *lu, int *i,
                 cudaDataType type, bool fast) {
          cublasHgemm(h, N, N, 1, 1, 1, x, x + 1, 1, x, 1, &x[2], x, 1);
          cublasGemmEx(h, N, N, 1, 1, 1, p, p, type, 1, p, type, 1, p, p, type, 1, type, CUBLAS_GEMM_DFALT_TENSOR_OP);
          cublasGemmBatchedEx(h, N, N, 1, 1, 1, p, many, type, 1, many, type, 1, p, many, type, 1, 2, CUDA_R_32F,
                              CUBLAS_GEMM_DEFAULT);
          cublasSgemmEx(h, N, N, 1, 1, 1, (float *)p, p, type, 1, p, type, 1, (float *)p, p, type, 1);
          cublasCgetriBatched(h, 1, lu, 1, i, (cuComplex **)p, 1, i, 1);
          cublasSetMathMode(h, fast ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
        }
        """,
    )
    assert "porter_math_mode(fast ? HIPBLAS_TF32_TENSOR_OP_MATH : HIPBLAS_DEFAULT_MATH)" in text
    assert tree.findings() == []
    compile_hip("a.cu", f"-I{library_headers}", "--cuda-host-only")
