import os

import pytest

from porter.__main__ import _run
from tests.hook.conftest import check, git, outside_any_commit  # noqa: F401 (fixtures)

SHIFT = "#include <cuda_runtime.h>\n__global__ void shift(int *o) { o[0] = __shfl_down_sync(0xffffffff, o[1], 1); }\n"
VOTE = "#include <cuda_runtime.h>\n__global__ void vote(int *o) { o[0] = __ballot_sync(0xffffffff, o[1]); }\n"


@pytest.fixture
def porter(tree, capfd, monkeypatch):
    """Runs a command in this process, which is much quicker. Returns its status and all that it prints."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["porter", *map(os.fspath, arguments)])
        capfd.readouterr()
        status = _run()
        return status, "".join(capfd.readouterr())

    return run


def places(findings, *rules):
    return [(each.path, each.line) for each in findings if each.rule in rules]
