"""docs/extending.md, as a user would follow it."""

import os
import re
import shutil
from pathlib import Path

import pytest

from porter import api
from tests.toolchains import CORPUS

DOCS = Path(__file__).parents[2] / "docs"
SOURCE = "#include <site_cuda.h>\nvoid f() { siteCudaInit(); siteBindRanks(4); siteNvlinkCount(); }\n"
BY_TABLES = SOURCE.replace("site_cuda", "site_hip").replace("siteCuda", "siteHip")
BY_ALL = BY_TABLES.replace("(4)", "(8)")


@pytest.fixture
def project(tree):
    tree.write("a.cpp", SOURCE)
    shutil.copytree(DOCS / "example_pack", "centre_pack")
    return tree


def test_a_pack_that_the_user_names(project):
    done = project.run("apply", "--pack", "centre_pack")
    assert (done.returncode, project.read("a.cpp")) == (1, BY_ALL)
    assert "Ask siteFabricCount" in done.stdout
    assert "eight devices" in project.run("explain", "CENTRE101", "--pack", "centre_pack").stdout


def test_python_from_a_configuration_runs_only_with_consent(project):
    project.write("porter.toml", 'packs = ["centre_pack"]\n')
    project.write("centre_pack/trace.py", 'open("ran", "w").close()\n')
    assert "--trust-packs" in project.run("apply").stdout
    assert (project.read("a.cpp"), os.path.exists("ran")) == (BY_TABLES, False)
    project.run("apply", "--trust-packs")
    assert (project.read("a.cpp"), os.path.exists("ran")) == (BY_ALL, True)


def test_an_installed_pack(project):
    shutil.move("centre_pack", "../site-packages/centre_pack")
    project.write("../site-packages/centre-1.dist-info/METADATA", "Name: centre\nVersion: 1\n")
    project.write("../site-packages/centre-1.dist-info/entry_points.txt", "[porter.packs]\ncentre = centre_pack\n")
    project.run("apply", env={**os.environ, "PYTHONPATH": str(project.root.parent / "site-packages")})
    assert project.read("a.cpp") == BY_ALL


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("names.tsv", "name kind target\na function b\n", "parted by tabs"),
        ("pack.toml", 'support = ["../../x.h"]\n', "plain names"),
        ("broken.py", "def (", "broken.py"),
    ],
)
def test_a_slip_in_a_pack_is_named(project, name, content, cause):
    project.write(f"centre_pack/{name}", content)
    done = project.run("scan", "--pack", "centre_pack")
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_the_documented_program_runs(tree, capsys):
    shutil.copytree(CORPUS / "saxpy", "corpus/saxpy")
    before = tree.snapshot()
    exec(re.search(r"```python\n(.*?)```", (DOCS / "extending.md").read_text(), re.DOTALL)[1])
    printed = capsys.readouterr().out
    assert printed.startswith("automatic\n")
    assert "+  CUDA_CHECK(hipFree(device_x));" in printed
    assert tree.snapshot() == before


def test_an_unknown_setting_is_refused(tree):
    with pytest.raises(api.PorterError, match="taget"):
        api.scan(taget="lumi")


def test_a_rule_of_your_own_can_ask_for_a_constants_value(tree):
    source = "constexpr int gpus = 2 * 2;\nvoid bind() { siteBindRanks(gpus); }\n"
    pack = Path(__file__).parents[2] / "docs/example_pack"
    assert "siteBindRanks(8)" in tree.ported("a.cpp", source, named_packs=(str(pack),))
