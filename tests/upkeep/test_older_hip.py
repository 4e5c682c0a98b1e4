"""HIP that a tree has already is mended, or reported, for the target's ROCm."""

import pytest

from tests.toolchains import hip_compiler, run
from tests.upkeep.conftest import places
from tools.tables import removed

GEMM = """\
#include <hip/hip_runtime.h>
#include <hipblas.h>
void multiply(hipblasHandle_t h, void *x, hipblasDoubleComplex *z) {
  hipblasDatatype_t type = HIPBLAS_R_32F;
  hipblasGemmEx(h, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, 1, x, x, type, 1, x, HIPBLAS_R_32F, 1, x, x, type, 1,
                HIPBLAS_R_32F, HIPBLAS_GEMM_DEFAULT);
  hipblasZscal_v2(h, 1, z, z, 1);
}
"""


def test_old_hipblas_compiles_on_rocm_7(tree, library_headers):
    text = tree.ported("a.hip", GEMM, rocm="7.1")
    assert "HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT" in text
    run(*hip_compiler(), "--cuda-host-only", "-fsyntax-only", f"-I{library_headers}", "a.hip")


def test_on_rocm_6_it_is_mended_only_where_the_new_types_are_asked_for(tree):
    tree.write("a.hip", GEMM)
    assert places(tree.findings(rocm="6.3"), "HIP705") == []
    assert {each.severity.value for each in tree.findings() if each.rule == "HIP705"} == {"review"}
    assert "hipDataType type = HIP_R_32F" in tree.ported("a.hip", "#define HIPBLAS_V2\n" + GEMM)


def test_a_data_type_that_serves_as_the_compute_type_is_manual_before_and_after(tree):
    tree.write("a.hip", GEMM.replace("HIPBLAS_R_32F, HIPBLAS_GEMM", "type, HIPBLAS_GEMM"))
    for findings in (tree.port(rocm="7.1"), tree.findings()):
        assert [each.line for each in findings if each.severity.value == "manual"] == [6]


def test_what_rocm_6_removed_is_mended(tree):
    source = """
        #include <hip/hip_runtime.h>
        #ifndef __HIP_PLATFORM_HCC__
        #error not AMD
        #endif
        struct Own { int memoryType; };
        bool f(const hipPointerAttribute_t *about, Own own) { return about->memoryType == own.memoryType; }
        """
    tree.write("Makefile", "FLAGS = -D__HIP_PLATFORM_HCC__\n")
    tree.ported("a.hip", source)
    assert tree.read("Makefile") == "FLAGS = -D__HIP_PLATFORM_AMD__\n"
    run(*hip_compiler(), "--cuda-host-only", "-fsyntax-only", "a.hip")


@pytest.mark.parametrize(
    "source",
    [
        "#if HIP_VERSION_MAJOR >= 6\n#include <hipblas/hipblas.h>\n#else\n#include <hipblas.h>\n#endif\n",
        "#if defined(__HIP_PLATFORM_HCC__) || defined(__HIP_PLATFORM_AMD__)\n#endif\n",
        "#define hipblasComplex hipFloatComplex\nhipblasComplex *z;\n",
        "#ifdef __AMDGCN_WAVEFRONT_SIZE\nconst int lanes = __AMDGCN_WAVEFRONT_SIZE;\n#endif\n",
    ],
)
def test_code_that_serves_several_releases_is_left(tree, source):
    tree.write("a.hip", "#include <hip/hip_runtime.h>\n" + source)
    assert [each for each in tree.findings(rocm="7.1") if each.rule.startswith("HIP7")] == []


def test_the_table_follows_amds_declarations():
    assert removed.TABLE.read_text() == removed.table_text()


def test_old_types_go_in_the_run_that_asks_hipblas_for_the_new_ones(tree):
    source = "#include <cublas_v2.h>\n#ifdef USE_ROCM\nauto type = HIPBLAS_R_32F;\n#endif\n"
    assert "type = HIP_R_32F" in tree.ported("a.cu", source)
