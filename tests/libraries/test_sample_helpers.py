"""The helpers that codes take from NVIDIA's samples."""

from porter.ir.findings import Severity
from tests.toolchains import HOME, require, run

PROGRAM = """
    #include <cuda_runtime.h>
    #include <helper_cuda.h>
    #include <helper_functions.h>
    extern "C" const char *hipGetErrorName(hipError_t) { return "named"; }
    int main(int argc, const char **argv) {
      StopWatchInterface *timer;
      sdkCreateTimer(&timer), sdkStartTimer(&timer), sdkStopTimer(&timer);
      const bool is_stopped = sdkGetTimerValue(&timer) == sdkGetAverageTimerValue(&timer);
      printf("%d %d %d\\n", is_stopped, getCmdLineArgumentInt(argc, argv, "n"), checkCmdLineFlag(argc, argv, "no"));
      fflush(stdout);
      checkCudaErrors(cudaSuccess);
      checkCudaErrors(cudaErrorInvalidValue);
    }
"""


def test_checks_options_and_timers_work(tree):
    tree.write("main.cpp", PROGRAM)
    tree.port()
    run("g++", "-D__HIP_PLATFORM_AMD__", f"-I{require(HOME / 'hip-6.2')}/include", "main.cpp")
    results, error, status = run("sh", "-c", "./a.out --N=12 -none 2>&1; echo $?").splitlines()
    assert (results, status) == ("1 12 0", "1")
    assert error.endswith(": named (1)")


def test_code_that_needs_more_is_reported(tree):
    tree.write("a.cu", "#include <helper_functions.h>\nvoid f() { sdkLoadPGM(); }\n")
    [finding] = [each for each in tree.port() if each.severity is Severity.MANUAL]
    assert "sdkLoadPGM" in finding.message


def test_copy_in_the_tree_is_used(tree):
    tree.write("common/helper_cuda.h", "")
    assert "helper_cuda.h" in tree.ported("a.cu", "#include <helper_cuda.h>\n")
