"""A `review` finding stays until its line changes or the user accepts it."""

import random

import pytest

from porter.engine.anchors import Anchors
from tests.upkeep.conftest import places

SPECTRUM = """\
#include <cufft.h>
__global__ void compare(const double *field) {}
void transform(cufftHandle plan, double *field, cufftDoubleComplex *modes) {
  cufftExecD2Z(plan, field, modes);
  compare<<<1, 1>>>(field);
}
"""


def line_of_transform(tree):
    return next(number for number, line in enumerate(tree.read("a.cu").splitlines(), 1) if "ExecD2Z" in line)


def open_points(tree):
    return places(tree.findings(), "FFT101")


@pytest.fixture(params=["\n", "\r\n"])
def ported(tree, request):
    tree.write("a.cu", SPECTRUM.replace("\n", request.param).encode())
    tree.port()
    return tree


def test_it_follows_its_line_through_edits_and_further_ports(ported):
    assert open_points(ported) == [("a.cu", line_of_transform(ported))]
    ported.write(
        "a.cu", ("void f() { cudaFree(0); }\n\n" + ported.read("a.cu").replace("  hipfft", "\thipfft")).encode()
    )
    ported.port()
    assert open_points(ported) == [("a.cu", line_of_transform(ported))]


def test_it_goes_when_its_line_changes(ported):
    ported.write("a.cu", ported.read("a.cu").replace("plan, field", "plan, copy_of(field)").encode())
    assert open_points(ported) == []


def test_it_outlasts_a_port_that_selects_other_rules(tree):
    tree.write("a.cu", SPECTRUM)
    tree.port(select=("CUDA",))
    assert open_points(tree) == [("a.cu", line_of_transform(tree))]


def test_it_can_be_accepted_and_that_undone(ported, porter):
    assert porter("accept", "a.cu:1")[0] == 1
    assert porter("accept", f"a.cu:{line_of_transform(ported)}") == (0, "Accepted 1 finding.\n")
    assert open_points(ported) == []
    porter("undo")
    assert len(open_points(ported)) == 1
    porter("accept", ".", "--select", "FFT101")
    ported.write("a.cu", ("void f() { cudaFree(0); }\n" + ported.read("a.cu")).encode())
    ported.port()
    assert open_points(ported) == []


def test_a_finding_that_rules_still_raise_can_be_accepted_too(tree, porter):
    tree.write("job.sh", "#!/bin/sh\nnvidia-smi\n")
    assert places(tree.findings(), "JOB103")
    porter("accept", "job.sh")
    assert not places(tree.findings(), "JOB103")


@pytest.mark.parametrize("seed", range(20))
def test_an_anchor_finds_its_own_line_among_like_ones(seed):
    chance = random.Random(seed)
    lines = chance.choices(["a();", "b();", "}", ""], k=60)
    before, after = Anchors("\n".join(lines)), Anchors("\n".join(["new();", "", *(f"  {line}\r" for line in lines)]))
    for number in (number for number, line in enumerate(lines, 1) if line):
        assert after.line_of(before.of_line(number)) == number + 2
