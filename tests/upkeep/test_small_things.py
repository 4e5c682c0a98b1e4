"""What a new user meets first."""

import pytest

from tests.upkeep.conftest import SHIFT


@pytest.mark.parametrize("command", [[], ["scan"], ["accept"], ["check"]])
def test_short_help(porter, command):
    status, output = porter(*command, "-h")
    assert (status, output.lower().startswith("usage: porter")) == (0, True)


@pytest.mark.parametrize("name", ["report.txt", "report.md", "report.html", "report.json", "report.sarif"])
def test_only_a_report_is_overwritten(tree, porter, name):
    tree.write("shift.cu", SHIFT)
    assert [porter("scan", "-o", name)[0] for _ in range(2)] == [0, 0]
    tree.write(name, "# My notes\n")
    assert (porter("scan", "-o", name)[0], tree.read(name)) == (2, "# My notes\n")


def test_a_wrong_include_folder_is_an_error(porter):
    assert porter("scan", "--include-dir", "typo") == (2, "porter: typo: no such folder for --include-dir\n")


@pytest.mark.parametrize("command", [["scan"], ["explain", "CUDA102"], ["scan", "-h"]])
def test_a_narrow_terminal_breaks_no_word(tree, porter, monkeypatch, command):
    tree.write("shift.cu", SHIFT + "void f() { cudaCtxResetPersistingL2Cache(); }\n")
    monkeypatch.setenv("COLUMNS", "200")
    wide = porter(*command)[1]
    monkeypatch.setenv("COLUMNS", "48")
    narrow = porter(*command)[1]
    prose = [line for line in narrow.splitlines() if not line.endswith("}")]
    assert max(map(len, prose)) <= 48
    assert [word for word in narrow.split() if word.isalpha() and word not in wide.replace("-", " ").split()] == []


def multiplying(first, step):
    return f"#define M0(a) {first}\n" + "".join(f"#define M{n}(a) M{n - 1}({step})\n" for n in range(1, 16))


BOMBS = {
    "a.c": multiplying("_Pragma(#a)", "a " * 20) + "void f(float *a) {\nM15(acc kernels)\na[0] = 1;\n}\n",
    "a.F90": multiplying("a", "a+a+a+a+a")
    + "subroutine s(a, x)\nreal a(9)\n!$acc kernels\ndo i = 1, 9\na(i) = M15(x)\nend do\n!$acc end kernels\nend\n",
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_macro_bomb_is_refused(tree, name):
    tree.write(name, BOMBS[name])
    assert [each.rule for each in tree.findings() if "limit of 1 MiB" in each.message] == ["PORT001"]
