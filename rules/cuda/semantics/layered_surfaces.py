"""Reads and writes of layered surfaces."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import uses_cuda
from porter.vendors.project import Project

from ._texture_settings import has_texture_units

TRIGGERS = {f"surf{shape}Layered{action}" for shape in ("1D", "2D") for action in ("read", "write")}

LAYERED_SURFACE = Rule(
    "MEAN787",
    "layered-surface",
    Severity.AUTOMATIC,
    why="HIP's functions pass the layer on as a mipmap level, so every layer lands on the first. The support file's "
    "address the layer.",
    before="__device__ void put(cudaSurfaceObject_t s, int layer) { surf2DLayeredwrite(1.f, s, 0, 0, layer); }",
    after='#include "porter_hip.h"',
    changes_meaning=True,
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for site in unit.uses(TRIGGERS)[:1] if has_texture_units(project) and uses_cuda(unit, project) else ():
        message = f"HIP's {site.name} ignores the layer; porter_hip.h has one that does not"
        needs = ["meanings/layered_surfaces"]
        yield LAYERED_SURFACE.at(unit, site.start, message, needs=needs, subject=site.name, library="cuda")
