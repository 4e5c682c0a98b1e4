"""A ported program prints on a model of ROCm 6 and gfx90a what the original printed on an NVIDIA GPU."""

import shutil
from pathlib import Path

import pytest

from porter.toolchain.flags import TOLERANCE
from tests.cuda.rocm_model import output_of
from tests.toolchains import HOME, LLVM, hip_headers, require, run
from tests.wavefront import parse, recorded

PROGRAMS = Path(__file__).with_name("programs")
# NVIDIA's filter rounds each corner's weight to 1/256.
FILTER_PRECISION = 1.5 / 256
CLAMPED_CASTS = [flag for flag in TOLERANCE if flag != "-fno-strict-return"]  # which would hide a missing edit


def printed_by_port(tree, name, architecture="gfx90a", release="6.2", **settings):
    shutil.copy(PROGRAMS / f"{name}.cu", tree.root)
    findings = tree.port(arch=architecture, **settings)
    assert [each.message for each in findings if each.severity == "manual"] == []
    return parse(output_of(f"{name}.cu", *CLAMPED_CASTS, architecture=architecture, release=release))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("runtime", {}),
        ("runtime", {"style": "header"}),
        ("tolerated", {}),
        ("layouts", {}),
        ("layered_surfaces", {}),
        ("layered_surfaces", {"release": "7.1"}),
        ("linear_textures", {"architecture": "gfx942"}),
    ],
)
def test_same_output_as_on_nvidia(tree, name, settings):
    assert printed_by_port(tree, name, **settings) == recorded(PROGRAMS / f"{name}.cu")


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_textures_agree_within_the_precision_of_the_filter(tree, release):
    expected, printed = recorded(PROGRAMS / "textures.cu"), printed_by_port(tree, "textures", release=release)
    assert printed.keys() == expected.keys()
    for name, values in expected.items():
        assert list(map(float, printed[name])) == pytest.approx(list(map(float, values)), abs=FILTER_PRECISION), name


def test_math_agrees_over_its_whole_range(tree):
    expected, printed = recorded(PROGRAMS / "math.cu"), printed_by_port(tree, "math")
    assert printed.keys() == expected.keys()
    expected["jn20"][6] = expected["jnf"][6] = "0"  # NVIDIA's jn gives NaN at zero, and the port the true value
    for name, values in expected.items():
        wanted = pytest.approx(list(map(float, values)), rel=1e-4, abs=1e-37, nan_ok=True)
        assert list(map(float, printed[name])) == wanted, name


@pytest.mark.parametrize(
    ("compiler", "name"), [("gcc", "a.c"), (LLVM / "bin/clang", "a.c"), ("g++", "a.cpp")], ids=["gcc", "clang", "g++"]
)
def test_host_compilers_lay_vectors_out_as_nvcc_does(tree, compiler, name):
    tree.ported(name, (PROGRAMS / "layouts.cu").read_text().replace("#ifdef __cplusplus", "#if 0"))
    run(require(shutil.which(compiler)), "-Werror", "-D__HIP_PLATFORM_AMD__", hip_headers(), name, "-o", "a")
    assert parse(run("./a"))["host"] == recorded(PROGRAMS / "layouts.cu")["host"]


@pytest.mark.parametrize("name", ["textures", "tolerated"])
def test_nvidia_gets_the_same_device_code_as_before(tree, name):
    nvcc = shutil.which("nvcc") or require(HOME / "cuda/bin/nvcc")
    command = [nvcc, "-w", "-ptx", "-o", "-", shutil.copy(PROGRAMS / f"{name}.cu", tree.root)]
    before = run(*command)
    tree.port(style="header")
    assert instructions(run(*command)) == instructions(before)


def instructions(ptx):
    return [line for line in ptx.splitlines() if line.startswith("\t") and not line.startswith("\t.")]
