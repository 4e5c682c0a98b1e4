"""Asks git which lines a commit adds."""

import os
import re

from porter.errors import PorterError
from porter.paths import enclosing_folders, spelled
from porter.vendors.back_ends import glance_at

STAGED = "--cached"

# A repository's configuration can name programs for git to run. Only stored objects are compared, which needs no
# filter, and the pager, the file monitor, diff drivers and fetching of missing objects are all switched off.
_DIFF = (
    "git --no-pager --no-optional-locks -c core.fsmonitor=false -c core.quotePath=true -c protocol.allow=never "
    "-c diff.relative=false diff --no-ext-diff --no-textconv --no-color --text --ignore-submodules --find-renames "
    "--unified=0 --inter-hunk-context=0 --src-prefix=a/ --dst-prefix=b/"
).split()
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_DIFF_OPTS": ""}


def changes_under_pre_commit() -> str | None:
    """What pre-commit is running on, as `git diff` would name it; None for whole files."""
    if not os.environ.get("PRE_COMMIT"):
        return None
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return revisions(start, end)
    # pre-commit passes on nothing that tells `run` from `run --all-files`, so its own arguments have to.
    arguments = glance_at(f"/proc/{os.getppid()}/cmdline").split(b"\0")
    if any(re.fullmatch(rb"--all(?:-\w*)?|--files(?:=.*)?|-v?av?", argument) for argument in arguments):
        return None
    if b"run" in arguments or b"try-repo" in arguments:
        return STAGED
    return STAGED if "GIT_INDEX_FILE" in os.environ else None


def revisions(start: str, end: str = "HEAD") -> str:
    if start.startswith("-"):
        raise PorterError(f"'{start}' is no revision")
    return f"{start}...{end}"


def added_lines(changes: str) -> dict[str, list[range]]:
    """By file. One that was only renamed has none."""
    import subprocess

    try:
        done = subprocess.run([*_DIFF, changes, "--"], capture_output=True, env={**os.environ, **_NO_FETCHING})
    except OSError as error:
        raise PorterError(f"git, which tells the added lines, cannot be run: {error.strerror}") from error
    if done.returncode:
        cause = done.stderr.decode(errors="replace").partition("\n")[0]
        raise PorterError(f"git cannot tell the added lines: {cause}")
    top = enclosing_folders(".")[-1]
    added = {}
    for section in done.stdout.split(b"\ndiff --git "):
        if name := re.search(rb'\n\+\+\+ ("?)b/(.*)\1\t?\n@@', section):
            hunks = re.findall(rb"\n@@ -\S+ \+(\d+)(?:,(\d+))? @@", section)
            path = name[2].rstrip(b"\t").decode("unicode_escape").encode("latin-1")
            lines = [range(int(start), int(start) + int(count or 1)) for start, count in hunks]
            added[spelled(os.path.join(top, os.fsdecode(path)))] = lines
    return added
