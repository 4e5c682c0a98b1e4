import pytest

KERNEL = "void f() { cudaDeviceReset(); }\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("porter.toml", b'exclude = ["skip"]\n'),
        ("porter.toml", b'\xef\xbb\xbf# caf\xe9\r\nexclude = ["skip"]\r\n'),
        ("pyproject.toml", b'[tool.porter]\nexclude = ["skip"]\n'),
    ],
)
def test_configuration_is_found_above_the_path_and_adds_to_the_options(tree, name, content):
    tree.write(name, content)
    for path in ("src/skip/a.cu", "src/also/a.cu", "src/a.cu"):
        tree.write(path, KERNEL)
    patch = tree.run("diff", "src", "--exclude", "also").stdout
    assert [line for line in patch.splitlines() if line.startswith("+++")] == [
        "+++ b/src/a.cu",
        "+++ b/src/porter-record.json",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("taget = 'lumi'", "unknown setting 'taget'"),
        ("rocm = 6.3", "quoted string"),
        ("rocm = '5.7'", "from 6.2 on"),
        ("exclude = 'a'", "list of strings"),
        ("style = 'other'", "rename or header"),
        ("trust-packs = true", "unknown setting"),
        ("= 1", "not valid TOML"),
    ],
)
def test_a_wrong_setting_names_the_file_and_the_cause(tree, content, cause):
    tree.write("porter.toml", content)
    done = tree.run("check", ".")
    assert done.returncode == 2
    assert "porter.toml" in done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize("arguments", [["missing.cu"], ["--target", "moon"], ["--select", "NOPE1"]])
def test_misuse_exits_with_2_and_a_message(tree, arguments):
    done = tree.run("apply", *arguments)
    assert done.returncode == 2
    assert arguments[-1] in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["scan", "check"])
def test_help_is_printed_and_misuse_exits_with_2(tree, command):
    done = tree.run(command, "--help")
    assert (done.returncode, "--target" in done.stdout) == (0, True)
    assert tree.run(command, "--no-such-option").returncode == 2
