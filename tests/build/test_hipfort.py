"""porter_hipfort.f90 joins the build. hipfort is a stand-in with its interfaces, built by the same compiler."""

import shutil

import pytest

from tests.libraries.hipfort_stand_in import hipfort_source
from tests.rocm import gpus_in
from tests.toolchains import CORPUS, run

CMAKE = """
    cmake_minimum_required(VERSION 3.16)
    project(power Fortran)
    set(CMAKE_Fortran_FLAGS "-acc -cudalib=cublas")
    file(GLOB sources *.f90)
    add_executable(power_iteration ${sources})
"""


@pytest.fixture(scope="module")
def with_hipfort(tmp_path_factory, on_amd):
    root = tmp_path_factory.mktemp("hipfort")
    (modules := root / "include/hipfort/amdgcn").mkdir(parents=True)
    (root / "lib").mkdir()
    (modules / "hipfort.f90").write_text(hipfort_source())
    run("amdflang", "-c", "hipfort.f90", cwd=modules, env=on_amd)
    run("ar", "rcs", root / "lib/libhipfort-amdgcn.a", modules / "hipfort.o")
    return {**on_amd, "HIPFORT_PATH": str(root)}


def test_with_make_and_with_verify(tree, with_hipfort):
    shutil.copytree(CORPUS / "fortran-cublas", tree.root, dirs_exist_ok=True)
    tree.port()
    assert "2 of 2 units compiled" in tree.run("verify", env=with_hipfort).stdout
    run("make", env=with_hipfort)
    assert gpus_in("power_iteration") == {"gfx90a"}


def test_nvhpc_behind_an_mpi_wrapper(tree):
    shutil.copy(CORPUS / "fortran-cublas/power_iteration.f90", tree.root)
    tree.write("Makefile", b"app: power_iteration.f90\n\tmpif90 -Mcuda -Mcudalib=cublas $< -o $@\n")
    tree.port()
    compilations = [line for line in run("make", "-n", "HIP_PLATFORM=amd").splitlines() if ".f90" in line]
    assert [("OMPI_FC=amdflang" in line, "-Mcuda" in line) for line in compilations] == [(True, False)]


def test_with_cmake(tree, with_hipfort):
    shutil.copy(CORPUS / "fortran-cublas/power_iteration.f90", tree.root)
    tree.write("CMakeLists.txt", CMAKE)
    tree.port()
    run("cmake", "-S", ".", "-B", "build", env=with_hipfort)
    run("cmake", "--build", "build", env=with_hipfort)
    assert gpus_in("build/power_iteration") == {"gfx90a"}


def test_a_cpu_build_needs_no_hipfort(tree):
    library = "#ifdef ON_GPU\nuse cufft\nprint *, cufftDestroy(1)\n#endif\n"
    tree.write("wave.F90", f"{library}!$acc kernels\nprint *, 'done'\n!$acc end kernels\nend\n")
    settings = "ifdef GPU\nFC = nvfortran\nFFLAGS = -acc -cudalib=cufft -DON_GPU\nelse\nFC = gfortran\nendif\n"
    tree.write("Makefile", f"{settings}wave: $(wildcard *.[fF]90)\n\t$(FC) $(FFLAGS) -o $@ $^\n".encode())
    tree.port()
    run("make", "HIP_PLATFORM=amd")
    assert run("./wave").split() == ["done"]
