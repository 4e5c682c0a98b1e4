"""What a commit gives to the AMD build without adding a line of CUDA to a source."""

import pytest

GUARDED = """\
#include <hip/hip_runtime.h>
void early() { cudaFree(0); }
void release() {
#ifdef __HIP_PLATFORM_NVIDIA__
  if (true) {
    cudaDeviceSynchronize();
  }
#endif
}
"""
UNGUARDINGS = {
    "removed": (lambda text: text.replace("#ifdef __HIP_PLATFORM_NVIDIA__\n", "").replace("#endif\n", ""), 5),
    "turned round": (lambda text: "// new\n" + text.replace("#ifdef", "#ifndef"), 7),
    "cut short": (lambda text: text.replace("#endif\n", "").replace("  if (", "#endif\n  if ("), 7),
}


def commit(git):
    git("add", ".")
    git("commit", "-m", "start")


@pytest.mark.parametrize(("change", "line"), UNGUARDINGS.values(), ids=list(UNGUARDINGS))
def test_a_guard_that_no_longer_covers_its_code(tree, git, check, change, line):
    tree.write("a.cu", GUARDED)
    commit(git)
    tree.write("a.cu", change(GUARDED))
    git("add", ".")
    assert check("--staged", "a.cu") == [f"a.cu:{line}"]


def test_a_file_renamed_to_cu_counts_whole(tree, git, check):
    tree.write("a.txt", "void f() { cudaCtxResetPersistingL2Cache(); }\n")
    commit(git)
    git("mv", "a.txt", "a b.cu")
    assert check("--staged", "a b.cu") == ["a b.cu:1"]


def test_a_name_that_starts_with_a_dash(tree, check):
    tree.write("--all.cu", "void f() { cudaCtxResetPersistingL2Cache(); }\n")
    assert check("--all.cu") == ["--all.cu:1"]


BUILDS = {
    "Makefile": ("a: a.cu\n\tnvcc -O2 -o a a.cu -lm\n", "b: a.cu\n\tnvcc -o b a.cu\n"),
    "CMakeLists.txt": (
        "cmake_minimum_required(VERSION 3.21)\nproject(a CXX CUDA)\nadd_executable(a a.cu)\n",
        "find_package(CUDAToolkit REQUIRED)\n",
    ),
}


@pytest.mark.parametrize("others", [[], ["cpu.c"]])
@pytest.mark.parametrize("name", BUILDS)
def test_nvidias_tools_in_a_ported_build(tree, git, check, name, others):
    tree.write("a.cu", "__global__ void f() {}\n")
    tree.write(name, BUILDS[name][0])
    tree.port()
    tree.write("cpu.c", "int a;\n")
    assert check(name, *others) == []
    commit(git)
    text = tree.read(name) + BUILDS[name][1]
    tree.write(name, text.encode())
    git("add", ".")
    assert check("--staged", name, *others) == [f"{name}:{text.count(chr(10))}"]
