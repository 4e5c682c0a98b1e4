"""Runs every command over copies of real trees, and checks what must hold for any tree.

python -m tools.check_invariants [--only commands|unread|history|merge]... [--seed N] TREE... [-- PORTER OPTIONS]
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools.histories import history_faults, merge_faults
from tools.unread import passed_over

_SECONDS_ALLOWED = 900
_USUAL_CHECKS = ("commands", "unread", "history")


def fingerprints(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path: hashlib.sha1(path.read_bytes()).digest() for path in files if ".porter" not in path.parts}


def faults_on(folder: Path, options: list[str]) -> Iterator[str]:
    failures = []

    def porter(*arguments: str, allowed: tuple[int, ...] = (0,)) -> bytes:
        command = [sys.executable, "-m", "porter", *arguments, *(options if arguments[0] != "undo" else [])]
        environment = {**os.environ, "PORTER_DEBUG": "1"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=_SECONDS_ALLOWED)
        if done.returncode not in allowed or b"Traceback" in done.stderr:
            failures.append(f"{arguments[0]} exited with {done.returncode}: {done.stderr.decode()[-1500:]}")
        return done.stdout

    original = fingerprints(folder)
    report = json.loads(porter("scan", "--format", "json") or "{}")
    if failures:
        yield from failures
        return
    porter("check", allowed=(0, 1))
    patch = porter("diff")
    if fingerprints(folder) != original:
        yield "a command that only reads has changed the tree"
    porter("apply", allowed=(0, 1))
    ported = fingerprints(folder)
    if report["verdict"] == "no-gpu" and ported != original:
        yield "a tree without GPU code was changed"
    porter("apply", allowed=(0, 1))
    if again := [str(path) for path, digest in fingerprints(folder).items() if ported.get(path) != digest]:
        yield f"a second apply changed {', '.join(again[:5])}"
        porter("undo")
    porter("undo")
    if fingerprints(folder) != original:
        yield "undo did not restore every byte"
    if patch:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=folder, input=patch, check=False)
    if fingerprints(folder) != ported:
        yield "the diff does not give what apply gives"
    yield from failures
    changed = sum(original.get(path) != digest for path, digest in ported.items())
    print(f"  {report['verdict']}, {len(report['findings']):,} findings, {changed:,} files changed")


def _faults_of(check: str, tree: Path, scratch: Path, seed: int, options: list[str]) -> Iterator[str]:
    if check == "unread":
        return passed_over(tree)
    if check == "history":
        return history_faults(tree, scratch, seed)
    if check == "merge":
        return merge_faults(tree, scratch)
    return faults_on(
        shutil.copytree(tree, scratch / "tree", symlinks=True, ignore=shutil.ignore_patterns(".git")), options
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks what must hold for any tree. porter's options follow `--`.")
    parser.add_argument("trees", nargs="+", type=Path, metavar="TREE")
    parser.add_argument(
        "--only", action="append", choices=(*_USUAL_CHECKS, "merge"), help="`merge` needs git's history"
    )
    parser.add_argument("--seed", type=int, default=0)
    given = [*sys.argv[1:], "--"]
    arguments, options = parser.parse_args(given[: given.index("--")]), given[given.index("--") + 1 : -1]
    faults = 0
    for tree in arguments.trees:
        print(tree, flush=True)
        for check in arguments.only or _USUAL_CHECKS:
            with tempfile.TemporaryDirectory() as scratch:
                for fault in _faults_of(check, tree.resolve(), Path(scratch), arguments.seed, options):
                    faults += 1
                    print(f"  FAULT: {fault}", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
