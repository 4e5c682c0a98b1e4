"""What release 0.1.0 stored in users' trees still works. It wrote all that lies in released/."""

import os
import shutil
from pathlib import Path

import pytest

from tests.toolchains import hip_compiler, run
from tests.upkeep.conftest import places

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def released(tree):
    """Ported for MI300A. A second run, on src/vote.cu, has left the journal that 0.1.0 itself refused."""
    shutil.copytree(RELEASED / "renamed", tree.root, dirs_exist_ok=True)
    os.rename("journal", ".porter")
    os.rename("src/journal", "src/.porter")
    tree.write(".git/HEAD", "")
    return tree


def test_its_journals_undo_the_port(released, porter):
    assert [porter("undo")[0] for _ in range(2)] == [0, 0]
    assert "#include <cuda_runtime.h>" in released.read("src/shift.cu")
    assert sorted(released.snapshot()) == [
        ".git/HEAD",
        "Makefile",
        "porter-baseline.json",
        "src/shift.cu",
        "src/vote.cu",
    ]


def test_its_baseline_accepts_the_same_findings(released, check):
    assert check("src/shift.cu") == ["src/shift.cu:5"]
    assert check("src/shift.cu", "--baseline", "porter-baseline.json") == []


def test_its_profile_loads_whatever_the_case_of_its_suffix(tree, porter):
    shutil.copy(RELEASED / "site.toml", "site.TOML")
    assert "Cluster (MI250X, gfx942, ROCm 6.4)" in porter("scan", "--target", "site.TOML")[1]


def test_its_support_file_is_refreshed_and_extended_and_its_gpu_kept(released):
    findings = released.port(ignore=("CUDA102",))
    assert (places(findings, "PORT703"), places(findings, "PORT704")) == ([("porter_hip.h", 1)], [])
    assert "OFFLOAD_ARCH ?= gfx942" in released.read("Makefile")
    assert '"built-for": "gfx942"' in released.read("porter-record.json")
    released.write("src/shift.cu", released.read("src/shift.cu").replace("cudaCtxResetPersistingL2Cache();", ""))
    run(*hip_compiler(), "--cuda-device-only", "-fsyntax-only", "src/shift.cu", "src/vote.cu")


def test_an_edit_to_one_of_its_sections_is_kept(released):
    edited = "#define porter_warp_size 32 /* mine */\n"
    released.write("porter_hip.h", released.read("porter_hip.h").replace("#define porter_warp_size 32\n", edited))
    assert [
        each.message for each in released.port() if each.rule == "PORT704" and "warp/size was edited" in each.message
    ]
    assert edited in released.read("porter_hip.h")


def test_its_header_style_is_followed_without_a_record(tree, check):
    shutil.copytree(RELEASED / "header", tree.root, dirs_exist_ok=True)
    tree.port()
    assert ("cudaDeviceSynchronize" in tree.read("fill.cu"), check("fill.cu")) == (True, [])
    assert "#define cudaSuccess hipSuccess" in tree.read("porter_hip.h")


def test_a_section_that_no_pack_has_any_more_stays(released):
    retired = "/* porter: section cuda/retired */\n#define porter_retired 1\n\n"
    released.write("porter_hip.h", released.read("porter_hip.h").replace("/* porter: end", retired + "/* porter: end"))
    released.port()
    assert retired in released.read("porter_hip.h")
