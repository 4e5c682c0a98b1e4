"""CUDA and HIP: the copy runs against a stand-in for the runtime, and compiles with the real compilers."""

import os
import re
import shutil

import pytest

from porter.trace.compare.results import Cause
from tests.toolchains import HIP_RELEASES, HOME, compile_hip, require, run
from tests.trace.tracing import Program, compare, compared_names, sample


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return sample(tmp_path_factory.mktemp("cuda"), "launches.cu")


@pytest.fixture(scope="module")
def copy(original):
    return original.traced().built_for_cuda_on_cpu()


def test_pointers_are_followed_into_allocations_and_structs(copy):
    comparison = compare(copy.run(), copy.run(PORTER_TRACE_FILL="poison"))
    assert copy.result.stdout == "20 60\n"  # no argument is evaluated twice
    assert comparison.first.variable == "fields -> fields.density#4"  # which is added to, but never set
    fields = {"particles+0", "particles+12", "particles+16"}
    assert compared_names(comparison) >= {"values", "on_device -> fields.density#4", "order#6", "host", *fields}


def test_fresh_memory_is_the_same_in_each_run(copy):
    assert compare(copy.run(), copy.run()).first is None


@pytest.mark.parametrize(
    ("old", "new", "launch", "cause", "variable"),
    [
        ("i / 10", "i / 11", "place<<<", Cause.VALUES, "particles+12"),
        ("(7 * i) % N", "(7 * i + 7) % N", "LAUNCH(number", Cause.VALUES, "order#6"),
        ("halve<<<grid, 256>>>", "halve<<<grid, 2048>>>", "halve<<<", Cause.FAILED, ""),
        ("ramp<<<grid, 256>>>", "ramp<<<grid, (step == 16 ? 2048 : 256)>>>", "ramp<<<", Cause.FAILED, ""),
        ("by_value<<<grid, 256>>>(fields);", "", "by_value<<<", Cause.SEQUENCE, ""),
    ],
)
def test_a_fault_is_found_at_its_launch(original, copy, old, new, launch, cause, variable):
    first = compare(copy.run(), original.changed(old, new).traced().built_for_cuda_on_cpu().run()).first
    assert (first.site.line, first.cause, first.variable) == (original.line_of(launch), cause, variable)


def test_the_copy_compiles_with_nvcc(original):
    nvcc = shutil.which("nvcc") or require(HOME / "cuda/bin/nvcc")
    run(nvcc, "-std=c++11", "-Werror", "all-warnings", "-c", "-o", os.devnull, *original.traced().sources())


@pytest.mark.parametrize("release", HIP_RELEASES)
def test_the_copy_of_the_port_compiles_for_amd(original, release):
    port = original.ported().changed("place<<<grid, 256>>>(", "hipLaunchKernelGGL(place, grid,\n 256, 0, 0, ")
    traced = port.traced()
    assert not traced.gaps
    assert traced.sources()[0].read_text().count("PORTER_TRACE_CALL(launch") == 5
    compile_hip(*traced.sources(), "-Werror", "-Wno-unused-command-line-argument", release=release)


ALLOCATES_IN_C = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int cudaMalloc(void **pointer, size_t bytes) { return !(*pointer = realloc(0, bytes)); }
int cudaMemset(void *to, int byte, size_t bytes) { return !memset(to, byte, bytes); }
int cudaDeviceSynchronize(void) { return 0; }
int main(void) {
  char *text;
  int bytes = 2;
  if (cudaMalloc((void **)&text, ++bytes) == 0) printf("%.3s %d", text, bytes);
}
"""


def test_what_c_allocates_is_filled(tmp_path):
    copy = Program(tmp_path, {"main.c": ALLOCATES_IN_C}).traced().built("-std=c99", "-Wall", "-Werror")
    copy.run(PORTER_TRACE_FILL="poison")
    assert copy.result.stdout == "{{{ 3"


GENERIC_LAUNCH = """
#include <cuda_runtime.h>
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
template <class Body> void for_each(Body body) { (each<Body>)<<<1, 64>>>(body); }
template <class Value> Value *allocate() { void *start; cudaMalloc(&start, 64 * sizeof(Value)); return (Value *)start; }
int main() {
  float *a = allocate<float>();
  int *b = allocate<int>();
  for (int step = 0; step < 100; step++) for_each([=](int i) { a[i] += 0.5f; });
  for_each([=](int i) { b[i] = 3 * i; });
}
"""


def test_each_lambda_of_a_generic_launch_is_a_site(tmp_path):
    program = Program(tmp_path, {"main.cu": GENERIC_LAUNCH})
    runs = [each.traced().built_for_cuda_on_cpu().run() for each in (program, program.changed("3 * i", "4 * i"))]
    first = compare(*runs).first
    assert (first.variable, first.port.step, first.site.instance) == ("body -> start#2", 1, 2)
    assert "lambda" in first.site.signature


CUDA_FORTRAN = """
module kernels
contains
  attributes(global) subroutine fill(x, step)
    real :: x(30, 4)
    real, value :: step
    x(threadIdx%x, blockIdx%x) = x(threadIdx%x, blockIdx%x) + 2 * step
  end subroutine
end module
program main
  use cudafor
  use kernels
  real, device, allocatable :: a(:, :)
  real :: total
  allocate(a(30, 4))
  call fill<<<4, 30>>>(a, 1.5)
  call fill<<<4, 30>>>(a, 2.5)
  total = 0
  !$cuf kernel do(2) <<<*, *>>>
  do j = 1, 4
    do i = 1, 30
      total = total + a(i, j)
    end do
  end do
end program
"""
CUDAFOR = "module cudafor\ncontains\ninteger function cudaDeviceSynchronize()\ncudaDeviceSynchronize = 0\nend\nend\n"


def test_cuda_fortran_is_compared_with_its_port(tmp_path):
    """No compiler here takes CUDA Fortran, so the reference is its instrumented copy with the keywords taken out."""
    original = Program(tmp_path, {"main.F90": CUDA_FORTRAN})
    plain = re.sub(
        r"attributes\(global\)| device,|<<<4, 30>>>", "", (original.traced().folder / "main.F90").read_text()
    )
    reference = (
        Program(tmp_path, {"main.f90": CUDAFOR + plain.replace("threadIdx%x, blockIdx%x", ":, :")}).built().run()
    )
    port = original.ported()
    comparison = compare(reference, port.traced().built("-fopenmp").run())
    assert (comparison.first, comparison.launches, compared_names(comparison)) == (None, 3, {"x", "total"})
    first = compare(reference, port.changed("2.5", "3.5").traced().built("-fopenmp").run()).first
    assert (first.reference.site.line, first.site.procedure, first.variable) == (17, "fill", "x")
