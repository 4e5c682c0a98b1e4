"""The verdict, the ranking of the work, and the advice."""

import pytest

from porter.errors import PorterError
from porter.sites.profiles import built_in_targets

CUDA = "#include <cuda_runtime.h>\nvoid f() { cudaDeviceSynchronize(); }\n"
HIP = "#include <hip/hip_runtime.h>\nvoid f() { hipDeviceSynchronize(); }\n"
FORTRAN_ACC = "subroutine s(a)\nreal :: a(9)\n!$acc parallel loop\ndo i = 1, 9\na(i) = 0\nend do\nend\n"
C_ACC = "void f(float *a) {\n#pragma acc parallel loop copy(a[0:9])\nfor (int i = 0; i < 9; i++) a[i] = 0;\n}\n"
MAPPING = "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#elif defined(USE_CUDA)\n#include <cuda_runtime.h>\n#endif\n"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({}, "no-gpu"),
        ({"a.c": "int a;\n"}, "no-gpu"),
        ({"a.cpp": HIP}, "ready"),
        ({"a.cu": CUDA}, "automatic"),
        ({"a.c": C_ACC}, "automatic"),
        ({"a.cu": CUDA + "int e = cudaGLSetGLDevice(0);\n"}, "manual"),
        ({"a.cuf": "use cudafor\nreal, texture, pointer :: a(:)\nend\n"}, "manual"),
        ({"a.cpp": HIP, "b.cpp": "int a;".encode("utf-16")}, "manual"),
    ],
)
def test_verdict_says_what_apply_does(tree, scan, files, verdict):
    assert scan(files)["verdict"] == verdict
    before = tree.snapshot()
    tree.port()
    if verdict != "manual":
        assert (tree.snapshot() != before) == (verdict == "automatic")
    after = scan({})
    assert (after["verdict"], after["back_ends"]) == ("ready" if verdict == "automatic" else verdict, [])


def test_nothing_to_read_is_said(scan):
    assert "nothing to judge" in scan({})["summary"]
    assert "cannot tell" in scan({"a.cu": b"\0"})["summary"]


def test_fortran_openacc_follows_the_site(scan):
    on_lumi = scan({"a.f90": FORTRAN_ACC})
    assert "as it is, under Cray's compiler" in on_lumi["summary"]
    assert "ftn -hacc" in on_lumi["next_steps"][0]
    assert "needs a port" in scan({}, target="generic")["summary"]
    assert "needs a port" in scan({"a.c": C_ACC})["summary"]


@pytest.mark.parametrize(
    ("files", "switch"),
    [
        ({"cuda/a.cu": CUDA, "hip/a.cpp": HIP}, ""),
        ({"a.cu": CUDA, "a.hip": HIP}, ""),
        ({"fft_cuda.cu": CUDA, "fft_hip.cpp": HIP, "configure.ac": "AS_HELP_STRING([--enable-hip])\n"}, "--enable-hip"),
        ({"gpu.h": MAPPING, "a.cpp": "#ifdef USE_CUDA\n#include <cuda.h>\n#endif\n"}, "-DUSE_HIP"),
        ({"gpu.h": MAPPING, "CMakeLists.txt": 'option(APP_ENABLE_HIP "" OFF)\n'}, "-DAPP_ENABLE_HIP=ON"),
    ],
)
def test_hip_back_end_is_switched_on_and_not_ported(scan, files, switch):
    report = scan(files)
    assert report["verdict"] == "ready"
    assert "switch it on" in report["summary"]
    assert [(each["model"], each["switch"]) for each in report["back_ends"]] == [("hip", switch)]


def test_openmp_back_end(scan):
    report = scan({"step_acc.c": C_ACC, "step_omp.c": "void g() {\n#pragma omp target\n{}\n}\n"})
    assert "OpenMP offload back end: switch it on" in report["summary"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.cu": CUDA, "b.cpp": HIP},
        {"a.cu": CUDA, "third_party/lib/gpu.h": MAPPING},
        {"cuda/a.cu": CUDA, "cuda/b.cu": CUDA, "cuda/c.cu": CUDA, "hip/a.cpp": HIP},
        {"cuda/a.cu": CUDA, "hip/joint.cpp": "int angle;\n"},
    ],
)
def test_some_hip_is_no_back_end(scan, files):
    report = scan(files)
    assert (report["verdict"], report["back_ends"]) == ("automatic", [])


def test_causes_are_ranked_by_the_units_that_they_block(scan):
    files = {f"src/{name}.cu": '#include "../util/log.h"\n' for name in "abc"}
    files["util/log.h"] = "inline void log() { cudaCtxResetPersistingL2Cache(); }\n"
    files["nn/d.cu"] = "#include <cudnn.h>\nvoid f() { cudnnCreate(&h); cudnnDestroy(h); }\n"
    files["src/e.cu"] = CUDA
    work = scan(files)["work"]
    causes = [(each["evidence"]["path"], each["units"], each["places"]) for each in work["causes"]]
    assert causes == [("util/log.h", 3, 1), ("nn/d.cu", 1, 2)]
    assert (work["units"], work["units_blocked"]) == (5, 4)
    assert [each["path"] for each in work["directories"]] == ["nn", "util", "src"]


@pytest.mark.parametrize("target", built_in_targets())
def test_every_profile_is_dated_and_gives_lines(scan, target):
    report = scan({"a.cu": "#include <mpi.h>\n" + CUDA}, target=target)
    lines = "\n".join(report["site_lines"])
    assert report["target"]["checked"] and report["target"]["sources"]
    assert report["target"]["architecture"] in lines
    assert "#SBATCH" in lines and "{" not in lines
    assert ("MPICH_GPU_SUPPORT_ENABLED=1" in lines) == (target != "generic")


def test_own_profile_changes_the_verdict(scan):
    profile = 'extends = "lumi"\nname = "Ours"\nmodules = ["rocm/{rocm}"]\n[models.sycl]\nsupport = "none"\n'
    assert scan({"ours.toml": profile, "a.cpp": "#include <sycl/sycl.hpp>\n"})["verdict"] == "ready"
    report = scan({}, target="ours.toml", rocm="7.0")
    assert (report["verdict"], report["site_lines"][0]) == ("manual", "module load rocm/7.0")


@pytest.mark.parametrize(
    ("profile", "complaint"),
    [
        ("gpus = 4", "unknown key 'gpus'"),
        ("rocm = 6.3", "'rocm' must be written like"),
        ('architecture = "a; b"', "'architecture' must be written like"),
        ("modules = [1]", "'modules' must be written like"),
        ('extends = "summit"', "'extends' must be one of"),
        ("models = 1", "a table of its own"),
        ('[models.sycl]\nsupport = "yes"', "'support' must be"),
        ("format = 2", "format 1 only"),
    ],
)
def test_bad_profile_is_named(scan, profile, complaint):
    with pytest.raises(PorterError, match=complaint):
        scan({"ours.toml": profile}, target="ours.toml")


@pytest.mark.parametrize(("cuda_files", "is_named"), [(3, True), (4, False)])
def test_a_sizeable_opencl_back_end_is_named(scan, cuda_files, is_named):
    files = {f"{number}.cu": CUDA for number in range(cuda_files)} | {"z.cl": "__kernel void k() {}\n"}
    assert ("OpenCL code needs no port" in scan(files)["summary"]) == is_named


def test_the_switch_is_spelled_as_the_instructions_do(scan):
    files = {"a.cpp": MAPPING, "b.cu": CUDA, "CMakeLists.txt": "option(USE_HIP text OFF)\n"}
    assert "(-DUSE_HIP=ON)" in scan(files)["summary"]
    assert "(-DMyApp_GPU=HIP)" in scan({"README.md": "cmake -DMyApp_GPU=HIP .\n"})["summary"]
