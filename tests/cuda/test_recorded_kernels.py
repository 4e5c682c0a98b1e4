"""Where HIP's function of the same name gives other results, a port gives those recorded on an NVIDIA GPU."""

from pathlib import Path

import pytest

from tests.toolchains import LLVM, hip_headers, require, run
from tests.wavefront.porting import kernels_that_differ

KERNELS = Path(__file__).with_name("kernels")


@pytest.mark.parametrize(
    ("name", "release"),
    [("integers", "6.2"), ("integers", "7.1"), ("conversions", "6.2"), ("packed", "6.2"), ("narrow", "6.2")],
)
def test_same_values_as_on_nvidia(name, release):
    assert kernels_that_differ(KERNELS / f"{name}.cu", release=release) == []


@pytest.mark.parametrize(("compiler", "name"), [("clang", "a.c"), ("clang++", "a.cpp")])
def test_a_tiny_complex_number_has_a_size_on_the_host(tree, compiler, name):
    tree.ported(
        name, "#include <cuComplex.h>\nint main() { return cuCabsf(make_cuFloatComplex(3e-30f, 4e-30f)) == 0; }\n"
    )
    run(require(LLVM / "bin" / compiler), "-D__HIP_PLATFORM_AMD__", hip_headers(), name, "-lm", "-o", "a")
    run("./a")
