"""Keeps NVIDIA's header beside AMD's where AMD's library has no NVIDIA back end."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.headers import target_of, vendor_includes
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling

TRIGGERS = {"nccl", "thrust"}

BOTH_HEADERS = Rule(
    "LIB106",
    "header-for-each-vendor",
    Severity.AUTOMATIC,
    why="RCCL and rocThrust exist for AMD only, so a build through HIP's NVIDIA platform needs NVIDIA's header.",
    before="#include <nccl.h>",
    after="#ifdef __HIP_PLATFORM_NVIDIA__\n#include <nccl.h>\n#else\n#include <rccl/rccl.h>\n#endif",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if keeps_cuda_spelling(project):  # that style includes every header this way
        return
    for include, row in vendor_includes(unit, project):
        if row.pack not in TRIGGERS or row.target in ("", row.name):
            continue
        target = target_of(include.header, row)
        start, end = include.directive.line
        original = unit.text[start:end].rstrip("\r\n")
        text = f"#ifdef __HIP_PLATFORM_NVIDIA__\n{original}\n#else\n#include <{target}>\n#endif"
        edits = [Edit(start, start + len(original), text)]
        message = f"{include.header} -> {target} on AMD"
        yield BOTH_HEADERS.at(unit, include.span.start, message, edits, subject=include.header, library=row.pack)
