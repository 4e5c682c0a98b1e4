"""Asks git which lines a commit gives to the build: those that it adds, and those that it uncovers."""

import os
import re
from typing import NamedTuple

from porter.errors import PorterError
from porter.git import run_git
from porter.hook.uncovered import TOUCHES_A_CONDITIONAL, blocks_that_lose_their_guard
from porter.paths import enclosing_folders, spelled, start_of

STAGED = "--cached"

# Only stored objects are compared, which needs no filter, and diff drivers are switched off.
_DIFF = (
    "-c diff.relative=false diff --no-ext-diff --no-textconv --no-color --text --ignore-submodules --find-renames "
    "--full-index --unified=0 --inter-hunk-context=0 --src-prefix=a/ --dst-prefix=b/"
).split()
_EVERY_LINE = range(1, 1 << 62)
_FOR_NVIDIA = r"(?i)cuda|nvidia"


class _Hunk(NamedTuple):
    old: range
    new: range


def changes_under_pre_commit() -> str | None:
    """What pre-commit is running on, as `git diff` would name it; None for whole files."""
    if not os.environ.get("PRE_COMMIT"):
        return None
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return revisions(start, end)
    # pre-commit passes on nothing that tells `run` from `run --all-files`, so its own arguments have to.
    arguments = start_of(f"/proc/{os.getppid()}/cmdline").split(b"\0")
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
    """By file. A renamed one has none, unless its new name gives it to another compiler or to AMD's build."""
    top = enclosing_folders(".")[-1]
    added = {}
    for section in _answer([*_DIFF, changes, "--"]).split(b"\ndiff --git "):
        heading = section.partition(b"\n@@")[0] + b"\n"
        name = _name_after(rb"(?:\+\+\+ (?=\"?b/)|rename to )", heading)
        if name is None:
            continue
        old_name = _name_after(b"rename from ", heading)
        name = name if old_name else name.removeprefix("b/")
        hunks = _hunks_in(section)
        lines = [hunk.new for hunk in hunks if hunk.new]
        if old_name and _is_built_differently(old_name, name):
            lines = [_EVERY_LINE]
        elif re.search(TOUCHES_A_CONDITIONAL, section) and (
            blob := re.search(rb"\nindex (0*[1-9a-f]\w*)\.\.", heading)
        ):
            old_text = _answer(["cat-file", "blob", blob[1].decode()])
            blocks = blocks_that_lose_their_guard(old_text, {line for hunk in hunks for line in hunk.old})
            lines += [range(_moved(block.start, hunks), _moved(block.stop, hunks)) for block in blocks]
        added[spelled(os.path.join(top, name))] = lines
    return added


def _answer(arguments: list[str]) -> bytes:
    answer = run_git(arguments)
    if answer.problem:
        raise PorterError(f"git cannot tell the added lines: {answer.problem}")
    return answer.output


def _name_after(label: bytes, heading: bytes) -> str | None:
    """git quotes a name as C does."""
    name = re.search(rb"\n" + label + rb'("?)(.*)\1\t?\n', heading)
    return os.fsdecode(name[2].rstrip(b"\t").decode("unicode_escape").encode("latin-1")) if name else None


def _hunks_in(section: bytes) -> list[_Hunk]:
    def lines(start: bytes, count: bytes) -> range:
        first = int(start) + 1 if count == b"0" else int(start)  # git names the line before an empty range
        return range(first, first + int(count or 1))

    headings = re.findall(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", section)
    return [_Hunk(lines(*numbers[:2]), lines(*numbers[2:])) for numbers in headings]


def _moved(old_line: int, hunks: list[_Hunk]) -> int:
    latest = next((hunk for hunk in reversed(hunks) if hunk.old.start <= old_line), None)
    return latest.new.stop + max(old_line - latest.old.stop, 0) if latest else old_line


def _is_built_differently(old_name: str, name: str) -> bool:
    leaves_nvidias_side = re.search(_FOR_NVIDIA, old_name) and not re.search(_FOR_NVIDIA, name)
    return os.path.splitext(old_name)[1] != os.path.splitext(name)[1] or bool(leaves_nvidias_side)
