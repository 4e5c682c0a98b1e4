"""Sharing memory with OpenGL, on a GPU that cannot run it."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

TRIGGERS = {f"{prefix}GraphicsGLRegister{what}" for prefix in ("cu", "cuda", "hip") for what in ("Buffer", "Image")}

NO_GRAPHICS = Rule(
    "MEAN777",
    "no-graphics",
    Severity.REVIEW,
    why="AMD's Instinct GPUs have no graphics pipeline. The code builds, and registering an OpenGL buffer fails.",
    before="void share(cudaGraphicsResource_t *r, unsigned buffer) { cudaGraphicsGLRegisterBuffer(r, buffer, 0); }",
    by_hand="Run without the display, or copy the data to the host and upload it to OpenGL from there.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    architecture = project.site.architecture
    if architecture.startswith(("gfx908", "gfx90a", "gfx94", "gfx95")):
        for site in vendor_uses(unit, project, TRIGGERS)[:1]:
            message = f"{architecture} cannot run OpenGL, so {site.name} fails"
            yield NO_GRAPHICS.at(unit, site.start, message, subject="OpenGL", library="cuda")
