"""Forms of surface access that HIP lacks."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.project import Project

TRIGGERS = {
    f"surf{shape}{action}" for shape in ("1D", "2D", "3D", "1DLayered", "2DLayered") for action in ("read", "write")
}

SURFACE_FORM = Rule(
    "NVCC106",
    "surface-form",
    Severity.AUTOMATIC,
    why="HIP's surface functions take no boundary mode, and none returns its value. CUDA's default mode traps on "
    "an access out of range, so a working program loses nothing without it.",
    before="__device__ void put(cudaSurfaceObject_t s) { surf2Dwrite(1.0f, s, 0, 0, cudaBoundaryModeTrap); }",
    after="__device__ void put(hipSurfaceObject_t s) { surf2Dwrite(1.0f, s, 0, 0); }",
    by_hand="For the clamp and zero modes, test the coordinates before the access.",
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in unit.calls(TRIGGERS):
        name, arguments = call.name.name, call.arguments
        mode = re.fullmatch(r"(?:cuda|hip)BoundaryMode(\w+)", unit.code[slice(*arguments[-1])]) if arguments else None
        coordinates = int(name[4]) + ("Layered" in name)
        returns = name.endswith("read") and len(arguments) - bool(mode) == coordinates + 1
        if mode and mode[1] != "Trap":
            message = f"HIP's {name} has no {mode[1].lower()} mode: test the coordinates yourself"
            yield SURFACE_FORM.at(unit, call.name.start, message, severity=Severity.MANUAL, subject=name)
        elif (mode and len(arguments) > 1) or returns:
            edits = [Edit(arguments[-2].end, arguments[-1].end, "")] if mode else []
            needs = ["dialect/surface_reads"] if returns else []
            yield SURFACE_FORM.at(unit, call.name.start, f"{name} gets HIP's form", edits, needs=needs, subject=name)
