"""Support files are maintained, and are included only where they can be."""

import os
import re
import shutil

import pytest

from tests.toolchains import hip_compiler, run
from tests.upkeep.conftest import SHIFT, VOTE, places

SUM = "#pragma once\n__device__ inline float next(float v) { return __shfl_down_sync(0xffffffff, v, 1); }\n"


def compiles(*arguments):
    run(*hip_compiler(), "--cuda-device-only", "-fsyntax-only", *arguments)


@pytest.mark.parametrize("lost", [["porter_hip.h"], ["porter_hip.h", "porter-record.json"]])
def test_a_missing_one_is_written_again(tree, lost):
    tree.write("src/shift.cu", SHIFT + "float f(float x) { return max(x, 1.f); }\n")
    tree.port()
    whole = tree.read("porter_hip.h")
    tree.write(".git/HEAD", "")
    for name in lost:
        os.remove(name)
    tree.port()
    assert tree.read("porter_hip.h") == whole


def test_a_section_that_a_merge_has_lost_comes_back(tree):
    tree.write("shift.cu", SHIFT)
    tree.port()
    earlier = tree.read("porter_hip.h")
    tree.write("vote.cu", VOTE)
    tree.port()
    whole = tree.read("porter_hip.h")
    tree.write("porter_hip.h", earlier.encode())
    tree.port()
    assert tree.read("porter_hip.h") == whole


def test_the_include_of_a_moved_file_is_mended(tree):
    tree.write("src/shift.cu", SHIFT)
    tree.port()
    os.renames("src/shift.cu", "src/gpu/shift.cu")
    tree.port()
    assert '#include "../../porter_hip.h"' in tree.read("src/gpu/shift.cu")


def test_a_part_keeps_its_own_support_file_up_to_date(tree, porter):
    tree.write("a/shift.cu", SHIFT)
    porter("apply", "a")
    tree.write("a/shift.cu", tree.read("a/shift.cu") + VOTE)
    tree.write("vote.cu", VOTE)
    tree.port()
    assert "section warp/vote" in tree.read("a/porter_hip.h")


@pytest.fixture
def own_pack(tree, porter):
    """Applies with a pack whose one section has the given text, as successive releases would."""

    def apply(text, *options):
        tree.write("../site/pack.toml", 'support = ["porter_site.h"]\n')
        tree.write("../site/support/porter_site.h", "/* porter: end of sections */\n")
        tree.write("../site/support/answer.h", text)
        rule = 'Rule("OWN101", "own", Severity.AUTOMATIC, "why")'
        check = 'def check(unit, project):\n    yield RULE.at(unit, 0, "answer", needs=["site/answer"])\n'
        tree.write("../site/rule.py", f"from porter.api import Rule, Severity\nRULE = {rule}\n{check}")
        return porter("apply", "--pack", "../site", *options)[1]

    tree.write("a.c", "int a = porter_answer;\n")
    apply("#define porter_answer 41\n")
    return apply


def test_an_unedited_section_is_refreshed_however_it_was_formatted(tree, own_pack):
    tree.write(
        "porter_site.h", tree.read("porter_site.h").replace("#define", "#  define").replace("\n", "\r\n").encode()
    )
    assert "Nothing" in own_pack("#define porter_answer 42\n", "--ignore", "PORT703")
    own_pack("#define porter_answer 42\n")
    assert "#define porter_answer 42\r\n" in tree.read("porter_site.h")


def test_an_edited_section_is_kept_and_named(tree, own_pack, porter):
    edited = tree.read("porter_site.h").replace("41\n", "40\n")
    tree.write("porter_site.h", edited)
    assert "PORT704 section site/answer was edited" in own_pack("#define porter_answer 42\n")
    assert tree.read("porter_site.h") == edited
    porter("accept", ".", "--pack", "../site")
    assert "PORT704" not in own_pack("#define porter_answer 42\n")


def test_a_refresh_takes_no_name_from_the_tree(tree, own_pack):
    assert "PORT704" in own_pack("#define porter_reply 42\n")
    assert "porter_answer 41" in tree.read("porter_site.h")


def test_an_older_porter_leaves_a_newer_ones_text(tree, own_pack):
    tree.write("porter-record.json", re.sub(r'"porter": "[^"]*"', '"porter": "99.0"', tree.read("porter-record.json")))
    assert "Nothing" in own_pack("#define porter_answer 40\n")


SHUFFLE = "__shfl_sync(0xffffffff, v, 0)"
BRANCHES = {
    "compiler": f"#ifdef __CUDACC__\n#define FIRST(v) {SHUFFLE}\n#else\n#define FIRST(v) v\n#endif\n",
    "switch": f"#ifdef OPENCL\n#elif defined(GPU)\n#include <cuda_runtime.h>\n#define FIRST(v) {SHUFFLE}\n#endif\n",
    "in a function": "#ifdef __CUDACC__\n__device__\n#endif\nstatic inline float FIRST(float v) {\n"
    f"#ifdef __CUDA_ARCH__\n  v = {SHUFFLE};\n#endif\n  return v;\n}}\n",
    "switch in a function": "#ifndef GPU\n#define __device__\n#endif\nstatic inline __device__ float FIRST(float v) {\n"
    f"#ifdef GPU\n  v = {SHUFFLE};\n#endif\n  return v;\n}}\n",
    "generation": "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600\n#define FAST __CUDA_ARCH__\n#endif\n"
    "#define FIRST(v) v\n",
}


@pytest.mark.parametrize("header", BRANCHES.values(), ids=list(BRANCHES))
def test_a_build_that_never_saw_cudas_headers_does_not_see_hips(tree, header):
    tree.write("shared.h", "#pragma once\n" + header)
    tree.write("cpu.c", '#include "shared.h"\ntypedef struct float2 { float x, y; } float2;\n')
    tree.write("gpu.cu", '#include "shared.h"\n__global__ void spread(float *x) { x[0] = FIRST(x[1]); }\n')
    tree.port()
    run("gcc", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "cpu.c")  # with no path to HIP's headers
    compiles("-DGPU", "gpu.cu")


def test_a_fragment_gets_it_through_its_includer(tree):
    tree.write("a.cu", '__global__ void k(int *o) {\n#include "outer.body"\n}\n')
    tree.write("outer.body", '#include "inner.inc"\n')
    tree.write("inner.inc", "o[0] = __shfl_sync(0xffffffff, o[1], 0) + warpSize;\n")
    tree.port()
    assert "porter_warp_size" in tree.read("inner.inc")
    compiles("a.cu")


def test_a_new_file_that_git_ignores_is_pointed_out(tree, porter, git):
    tree.write(".gitignore", "*.json\n")
    tree.write("shift.cu", SHIFT)
    assert "git ignores porter-record.json," in porter("apply")[1]


def test_the_include_works_through_a_link(tree):
    tree.write("src/deep/sum.cuh", SUM)
    tree.write("use.cu", '#include "sum.cuh"\n')
    os.symlink("src/deep/sum.cuh", "sum.cuh")
    tree.port()
    compiles("use.cu")


def test_a_copy_of_a_part_is_complete(tree, porter):
    tree.write("src/shift.cu", SHIFT + "float f(float x) { return max(x, 1.f); }\n")
    porter("apply")
    tree.write("src/vote.cu", VOTE)
    os.symlink(tree.root / "src/vote.cu", "src/same.cu")
    before = tree.snapshot()
    assert porter("apply", "src", "--output", "../out/copy")[0] == 0
    assert tree.snapshot() == before
    compiles("../out/copy/shift.cu", "../out/copy/same.cu")


INSTALLS = {
    "folder": "install(DIRECTORY include/ DESTINATION include)",
    "filtered": "install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/lanes DESTINATION include "
    'FILES_MATCHING PATTERN "*.cuh")',
    "globbed": "file(GLOB headers include/lanes/*.cuh)\ninstall(FILES ${headers} DESTINATION include/lanes)",
    "property": "add_library(l INTERFACE)\nset_target_properties(l PROPERTIES PUBLIC_HEADER include/lanes/sum.cuh)\n"
    "install(TARGETS l PUBLIC_HEADER DESTINATION include/lanes)",
}


@pytest.mark.parametrize("is_added_later", [False, True])
@pytest.mark.parametrize("rule", INSTALLS.values(), ids=list(INSTALLS))
def test_it_is_installed_with_a_header_that_needs_it(tree, rule, is_added_later):
    tree.write("include/lanes/sum.cuh", SUM)
    if is_added_later:
        tree.port()
    tree.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.21)\nproject(lanes NONE)\n{rule}\n")
    tree.port()
    run("cmake", "-S", ".", "-B", "../build", "-DCMAKE_INSTALL_PREFIX=../prefix")
    run("cmake", "--install", "../build")
    shutil.rmtree("include")
    headers = run(*hip_compiler(), "--cuda-host-only", "-M", "../prefix/include/lanes/sum.cuh")
    assert "prefix/include/lanes/porter_hip.h" in headers


def test_an_install_that_porter_cannot_extend_is_reported(tree):
    tree.write("include/sum.cuh", SUM)
    tree.write("Makefile", "install:\n\tmkdir -p $(PREFIX)/include\n\tcp include/*.cuh $(PREFIX)/include\n")
    tree.port()
    assert places(tree.findings(), "PORT711") == [("Makefile", 3)]
