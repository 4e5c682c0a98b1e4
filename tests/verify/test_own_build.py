"""`verify --build`, through the real command."""

import json

import pytest

KERNEL = "__global__ void k(int *x) { x[WIDTH] = 0; }\nint main() { k<<<1, 1>>>(0); %s }\n"


@pytest.fixture
def verify(tree, on_amd):
    def call(source, *options, link=""):
        tree.write("src/k.cu", source)
        tree.write("src/Makefile", f"app: k.cu\n\tnvcc -DWIDTH=$(shell echo 4) k.cu {link} -o app\n".encode())
        tree.port()
        return tree.run("verify", *options, env=on_amd)

    return call


def test_sound_build_passes_also_when_it_has_nothing_to_do(tree, verify, on_amd):
    done = verify(KERNEL % "", "--build", "make -C src")
    assert (done.returncode, done.stdout) == (0, "The build passed. Code for gfx90a is in 1 file, such as src/app.\n")
    assert tree.run("verify", "--build", "make -C src", env=on_amd).returncode == 0
    other = tree.run("verify", "--build", "make -C src", "--arch", "gfx942", env=on_amd)
    assert other.returncode == 1
    assert "It built for gfx90a" in other.stdout
    host_only = tree.run("verify", "--build", "echo 'int x;' | gcc -xc -c - -o host.o", env=on_amd)
    assert host_only.returncode == 1


def causes(done):
    assert done.returncode == 1
    return [(each["blame"], each["errors"][0]) for each in json.loads(done.stdout)["causes"]]


def test_failed_link_is_unexplained(verify):
    [(blame, error)] = causes(verify("int gone();\n" + KERNEL % "gone();", "--build", "make -C src", "--format=json"))
    assert blame == "unexplained"
    assert "gone()" in error["message"]


def test_missing_library_is_tied_to_its_finding(verify):
    found = causes(verify(KERNEL % "", "--build", "make -C src", "--format=json", link="-lcudnn"))
    assert [blame for blame, _ in found] == ["finding"]


def test_error_in_a_subfolder_is_tied_to_its_finding(verify):
    [(blame, error)] = causes(verify("#include <optix.h>\n" + KERNEL % "", "--build", "make -C src", "--format=json"))
    assert (blame, error["path"]) == ("finding", "src/k.cu")


def test_plain_verify_takes_macros(verify):
    assert verify(KERNEL % "", "--no-kernels").returncode == 1
    assert verify(KERNEL % "", "--no-kernels", "-DWIDTH=4").returncode == 0
