import pytest

OLD = "".join(f"void old{number}() {{ cudaCtxResetPersistingL2Cache(); }}\n" for number in range(9))
NEW = "void added() { cudaCtxResetPersistingL2Cache(); }\n"


@pytest.mark.parametrize("name", ["a.cu", "sub dir/é a.cu", 'quo"te\\.cu'])
def test_only_added_lines(tree, git, check, name):
    tree.write(name, OLD)
    git("add", ".")
    assert len(check("--staged")) == 9  # before the first commit
    git("commit", "-m", "old")
    tree.write(name, "/*\n++ b/other.cu\n*/\n" + OLD + NEW)
    git("add", ".")
    assert check("--staged", name) == [f"{name}:13"]
    git("commit", "-m", "new")
    assert check("--staged") == []
    assert check("--since", "HEAD~") == [f"{name}:13"]
    assert len(check(name)) == 10


def test_renamed_file_from_a_subfolder(tree, git, check, monkeypatch):
    tree.write("a.cu", OLD)
    git("add", ".")
    git("commit", "-m", "old")
    git("rm", "a.cu")
    tree.write("src/b.cu", NEW + OLD)
    git("add", ".")
    monkeypatch.chdir("src")
    assert check("--staged", "b.cu") == ["b.cu:1"]


def test_file_that_cannot_be_read_is_not_passed(tree, git, check):
    tree.write("a.cu", "#if A\n#endif\n")
    git("add", ".")
    git("commit", "-m", "old")
    tree.write("a.cu", "#if A\n" + NEW)
    git("add", ".")
    assert check("--staged") == ["a.cu:1"]


def test_git_configuration_runs_nothing_and_changes_nothing(tree, git, check):
    tree.write("a.cu", NEW)
    git("add", ".")
    tree.write(".gitattributes", "*.cu diff=own filter=own\n")
    for key in "core.fsmonitor core.pager diff.external diff.own.command diff.own.textconv filter.own.clean".split():
        git("config", key, "touch ran; :")
    git("config", "diff.noprefix", "true")
    git("config", "color.ui", "always")
    assert check("--staged") == ["a.cu:1"]
    assert not (tree.root / "ran").exists()


def test_git_is_needed_only_for_added_lines(tree):
    tree.write("a.cu", NEW)
    assert tree.run("check", env={"PATH": ""}).returncode == 1
    done = tree.run("check", "--staged", env={"PATH": ""})
    assert (done.returncode, done.stderr[:12]) == (2, "porter: git ")
