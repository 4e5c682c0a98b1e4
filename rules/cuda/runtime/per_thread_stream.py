"""The macro that gives each host thread its own default stream."""

from collections.abc import Iterator

from porter.frontends.c.placement import insert_line
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rank, Rule, Severity
from porter.vendors.project import Project

_CUDAS, _HIPS = "CUDA_API_PER_THREAD_DEFAULT_STREAM", "HIP_API_PER_THREAD_DEFAULT_STREAM"
TRIGGERS = {_CUDAS}

PER_THREAD_STREAM = Rule(
    "MEAN772",
    "per-thread-stream",
    Severity.AUTOMATIC,
    why="HIP ignores CUDA's macro, so all threads would share one default stream. In a `.cu` file nvcc ignores it "
    "too, because it has included the runtime by then.",
    before=f"#define {_CUDAS} 1\n#include <cuda_runtime.h>",
    after=f"#define {_CUDAS} 1\n#define {_HIPS} 1",
    example_file="example.cpp",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    sources = project.index.seen_by(unit.path)
    if _HIPS in unit.words or not any(path.endswith((".c", ".cpp", ".cc", ".cxx")) for path in sources):
        return
    for macro in unit.macros:
        line = macro.directive.line
        if macro.name == _CUDAS and not unit.is_unseen(line.start):
            edit = insert_line(unit, line.end, f"#define {_HIPS} 1", Rank.ENDS_GUARD)
            yield PER_THREAD_STREAM.at(unit, line.start, f"HIP reads {_HIPS}", [edit], subject=_CUDAS, library="cuda")
