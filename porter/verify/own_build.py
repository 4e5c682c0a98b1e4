"""`verify --build`: runs the project's own build, explains its errors, and looks for the GPU code that it made."""

import mmap
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from porter.discovery import discover
from porter.engine.analysis import analyse
from porter.output.text import counted, printable
from porter.paths import spelled
from porter.settings import Settings
from porter.vendors.project import Project
from porter.verify.build_log import failures_in
from porter.verify.causes import Blame, Cause, causes_of
from porter.verify.summary import SCHEMA_VERSION, cause_lines, causes_as_json

_LAST_LINES_SHOWN = 10
_BINARY_STARTS = (b"\x7fELF", b"!<arch>", b"__CLANG_OFFLOAD_BUNDLE__")
# A bundle's entry for HIP, and the target that a code object for OpenMP records.
_GPU_CODE = re.compile(rb"amdgcn-amd-amdhsa-(?:unknown)?-(gfx[0-9a-f]+)")


class Outcome(NamedTuple):
    command: str
    status: int
    output: str
    architecture: str
    causes: list[Cause]
    binaries: dict[str, set[str]]  # with the architectures that each has code for
    is_fresh: bool  # whether this run wrote them

    @property
    def for_target(self) -> list[str]:
        return sorted(path for path, found in self.binaries.items() if self.architecture in found)

    @property
    def passed(self) -> bool:
        return self.status == 0 and bool(self.for_target)


def verify_build(command: str, paths: list[str], settings: Settings, progress: Callable[[str], None]) -> Outcome:
    """`progress` gets each line that the build prints."""
    project = Project(discover(paths, settings), settings)
    started = time.time()
    status, output = _run(command, progress)
    architecture = project.site.architecture
    if status:
        failures = list(failures_in(output, project))
        causes = causes_of(failures, project, analyse(paths, settings).findings)
        return Outcome(command, status, output, architecture, causes, {}, False)
    named = (word for word in re.split(r"""[\s;&=|"']+""", command) if os.path.isdir(word) and word.strip("/"))
    binaries = set(_binaries({os.path.abspath(folder) for folder in (project.root, *named)}))
    # What an earlier build left counts only if this one had nothing to do. The margin is for coarse clocks.
    fresh = {path for path in binaries if os.path.getmtime(path) >= started - 0.05}
    chosen = {path: _architectures_in(path) for path in fresh or binaries}
    return Outcome(command, status, output, architecture, [], chosen, bool(fresh))


def _run(command: str, progress: Callable[[str], None]) -> tuple[int, str]:
    lines = []
    with subprocess.Popen(
        command,
        shell=True,
        env={**os.environ, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as build:
        for line in build.stdout or ():
            lines.append(re.sub(r"\x1b\[[\d;]*[mK]", "", line))
            progress(lines[-1].strip())
    return build.returncode, "".join(lines)


def _binaries(folders: set[str]) -> Iterator[str]:
    for folder in folders:
        for parent, children, names in os.walk(folder):
            # CMake's probes of its compilers hold GPU code too.
            children[:] = [each for each in children if not re.fullmatch(r"\.git|CompilerId\w+", each)]
            for path in (os.path.join(parent, name) for name in names if not name.startswith("CMakeDetermine")):
                with suppress(OSError):
                    if os.path.isfile(path):
                        with open(path, "rb") as file:
                            if file.read(24).startswith(_BINARY_STARTS):
                                yield spelled(path)


def _architectures_in(path: str) -> set[str]:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return {name.decode() for name in _GPU_CODE.findall(content)}


def as_text(outcome: Outcome) -> str:
    return "\n".join(map(printable, _lines(outcome))).lstrip("\n")


def _lines(outcome: Outcome) -> Iterator[str]:
    if outcome.status:
        yield from cause_lines(outcome.causes)
        if all(cause.blame is Blame.UNEXPLAINED for cause in outcome.causes):
            yield ""
            yield "The build's last lines:"
            yield from (f"  {line[:300]}" for line in outcome.output.splitlines()[-_LAST_LINES_SHOWN:])
        yield ""
        yield f"The build failed with status {outcome.status}."
    elif found := outcome.for_target:
        example = min(found, key=lambda path: (path.endswith((".o", ".a")), len(path)))
        state = "passed" if outcome.is_fresh else "had nothing to do"
        files = counted(len(found), "file")
        yield f"The build {state}. Code for {outcome.architecture} is in {files}, such as {example}."
    else:
        others = sorted(set().union(*outcome.binaries.values()))
        advice = (
            f"It built for {', '.join(others)}: set OFFLOAD_ARCH, or give verify --arch."
            if others
            else "Load ROCm, switch the project's GPU code on, and name any outside build folder in the command."
        )
        yield f"The build passed, but made no code for {outcome.architecture}. {advice}"


def as_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "passed": outcome.passed,
        "architecture": outcome.architecture,
        "build": {"command": outcome.command, "status": outcome.status, "gpu_code": outcome.for_target},
        "causes": causes_as_json(outcome.causes),
    }
