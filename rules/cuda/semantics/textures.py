"""Texture and surface functions that the target's hardware lacks."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.project import Project

from ._texture_settings import has_texture_units, needs_software

TRIGGERS = {"tex1D*", "tex2D*", "tex3D*", "texCubemap*", "surf1D*", "surf2D*", "surf3D*", "surfCubemap*", "surface"}

NO_TEXTURES = Rule(
    "MEAN107",
    "texture-hardware",
    Severity.MANUAL,
    why="MI300 has no texture units. MI200 has basic ones, without mipmap levels, gradients or gathers. "
    "HIP has no surface references.",
    before="__device__ float blurred(cudaTextureObject_t t) { return tex2DLod<float>(t, 0.5f, 0.5f, 2); }",
    by_hand="Read plain memory through a `const __restrict__` pointer, and interpolate in the kernel.",
)

_FETCH = r"tex(?:[123]D|Cubemap)(?:fetch|Layered)?(?:Lod|Grad|gather)?|surf(?:[123]D|Cubemap)(?:Layered)?(?:read|write)"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    architecture = project.site.architecture
    has_none = not has_texture_units(project)
    in_software = {"tex1Dfetch", "tex1D", "tex2D"} if has_none and project.shared(needs_software) else set()
    names = {
        name for prefix in ("tex", "surf") for name in unit.words_starting(prefix) if re.compile(_FETCH).fullmatch(name)
    }
    for call in unit.calls(names - in_software):
        name = call.name.name
        is_extended = name.endswith(("Lod", "Grad", "gather"))
        if (has_none or (is_extended and architecture == "gfx90a")) and call.arguments:
            message = f"{architecture} has no hardware for {name}: read plain memory instead"
            yield NO_TEXTURES.at(unit, call.name.start, message, subject=name)
    for site in unit.uses({"surface"}):
        if re.compile(r"\s*<\s*void\s*,").match(unit.code, site.end):
            message = "HIP has no surface references: use a surface object, from hipCreateSurfaceObject"
            yield NO_TEXTURES.at(unit, site.start, message, subject="surface reference")
