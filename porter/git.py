"""Asks git about a repository without letting that repository's configuration run anything."""

import os
from typing import NamedTuple

# The pager, the file monitor and the fetching of missing objects could each start a program.
_GIT = "git --no-pager --no-optional-locks -c core.fsmonitor=false -c core.quotePath=true -c protocol.allow=never"
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_DIFF_OPTS": ""}
_SET_IN_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Answer(NamedTuple):
    output: bytes
    problem: str = ""  # why there is no answer


def run_git(arguments: list[str], folder: str | None = None) -> Answer:
    """For the repository of `folder`, or else for the one that git would take here, as in a hook."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if not (folder and name in _SET_IN_HOOKS)}
    try:
        done = subprocess.run(
            [*_GIT.split(), *arguments],
            cwd=folder,
            env=environment | _NO_FETCHING,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        return Answer(b"", f"it cannot be run: {error.strerror}")
    if done.returncode:
        return Answer(b"", done.stderr.decode(errors="replace").partition("\n")[0] or "it failed")
    return Answer(done.stdout)
