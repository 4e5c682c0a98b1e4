"""Journals are taken in order, and never lead porter to write where it should not."""

import json
import os
import shutil
import zipfile

import pytest

from tests.upkeep.conftest import SHIFT, VOTE


def write_journal(name, relative, before=None):
    os.makedirs(".porter", exist_ok=True)
    with zipfile.ZipFile(f".porter/{name}", "w") as archive:
        archive.writestr("journal.json", json.dumps({"format": 1, "files": [relative]}))
        archive.writestr("after/0", "new")
        if before:
            archive.writestr("before/0", before)


@pytest.fixture
def ported(tree, porter):
    tree.write("src/shift.cu", SHIFT)
    porter("apply")
    return tree


def test_undo_goes_by_number_in_a_copy_whose_times_are_shuffled(ported, porter, monkeypatch):
    ported.write("src/vote.cu", VOTE)
    before = ported.snapshot()
    porter("apply", "src/vote.cu")
    copy = type(ported)(shutil.copytree(ported.root, ported.root.parent / "copy"))
    os.utime(copy.root / ".porter/0002.zip", (0, 0))
    monkeypatch.chdir(copy.root)
    status, output = porter("undo", "src/vote.cu")
    assert (status, "  src/vote.cu" in output, copy.snapshot()) == (0, True, before)


def test_support_code_stays_while_an_edited_file_needs_it(ported, porter):
    ported.write("src/vote.cu", VOTE)
    porter("apply")
    ported.write("src/vote.cu", ported.read("src/vote.cu") + "// edited\n")
    assert porter("undo")[0] == 1
    assert "section warp/vote" in ported.read("porter_hip.h")


def test_support_code_stays_while_a_file_written_since_needs_it(ported, porter):
    shutil.copy("src/shift.cu", "src/other.cu")
    status, output = porter("undo")
    assert (status, "src/other.cu still needs it" in output, ported.read("src/shift.cu")) == (1, True, SHIFT)
    assert os.path.exists("porter_hip.h")


def test_an_unfinished_journal_from_elsewhere_is_not_carried_out(tree, porter):
    write_journal("0001.unfinished.zip", "planted.c")
    assert "not carried out" in porter("apply")[1]
    assert tree.snapshot() == {}


def test_a_journal_that_git_tracks_is_shown_and_not_used(tree, porter, git):
    tree.write("a.c", "new")
    write_journal("0001.zip", "a.c", before="planted")
    git("add", ".")
    status, output = porter("undo")
    assert (status, "\n  a.c" in output, tree.read("a.c")) == (2, True, "new")
    assert (porter("undo", "--trust-journal")[0], tree.read("a.c")) == (0, "planted")


@pytest.mark.parametrize("relative", ["alias/config", ".git/config", "sub/../.git/config", "../porter_x/config"])
def test_a_journal_never_reaches_into_git_or_out_of_the_tree(tree, porter, relative):
    os.mkdir("sub")
    os.symlink(".git", "alias")
    tree.write(".git/config", "new")
    tree.write("../porter_x/config", "new")
    write_journal("0001.zip", relative, before="planted")
    assert porter("undo", "--trust-journal")[0] == 2
    assert tree.read(".git/config") == tree.read("../porter_x/config") == "new"


def test_the_journals_folder_may_not_be_a_link(tree, porter):
    tree.write("../elsewhere/.gitignore", "results/\n")
    tree.write("shift.cu", SHIFT)
    os.symlink("../elsewhere", ".porter")
    assert (porter("apply")[0], tree.read("shift.cu")) == (2, SHIFT)
    assert (os.listdir("../elsewhere"), tree.read("../elsewhere/.gitignore")) == ([".gitignore"], "results/\n")


def test_nothing_is_written_through_a_link(tree, porter):
    outside = tree.write("../outside/shift.cu", "void f() { cudaFree(0); }\n")
    os.symlink(outside, "shift.cu")
    assert "outside the tree" in porter("apply", "shift.cu")[1]
    tree.write("src/a.cu", SHIFT)
    os.mkdir("../copy")
    os.symlink(outside.parent, "../copy/src")
    assert "behind a link" in porter("apply", "--output", "../copy")[1]
    assert (os.listdir(outside.parent), "cudaFree" in outside.read_text()) == (["shift.cu"], True)
