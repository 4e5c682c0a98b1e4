"""Texture objects that the target refuses or reads differently, which the support file reads in software."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.project.view import c_units
from porter.vendors.names import uses_cuda, vendor_uses
from porter.vendors.project import Project
from porter.vendors.types import constants_in

from ._texture_settings import (
    DEEP_READS,
    address_modes,
    has_texture_units,
    needs_software,
    spelled_both_ways,
    values_given,
)

SOFTWARE_TEXTURE = Rule(
    "MEAN784",
    "software-texture",
    Severity.AUTOMATIC,
    why="gfx90a refuses to filter 3-D and layered arrays. ROCm also has one address mode for all axes, a black "
    "border, and rows of whole multiples of 256 bytes; MI300 has no texture units. Such a texture is read in software.",
    before="__device__ float at(cudaTextureObject_t t) { return tex3D<float>(t, 1, 2, 3); }\n"
    "void make(cudaTextureObject_t *t, cudaResourceDesc *r, cudaTextureDesc how) {\n"
    "  how.filterMode = cudaFilterModeLinear;\n  cudaCreateTextureObject(t, r, &how, 0);\n}",
    after="  porter_cudaCreateTextureObject(t, r, &how, 0);",
    changes_meaning=True,
)
SLOW_TEXTURE = Rule(
    "MEAN785",
    "slow-texture",
    Severity.REVIEW,
    why="The port reads this texture in software, with up to four loads and the filter's arithmetic for each sample. "
    "A small change would let AMD's hardware read it.",
    before="void flat(cudaResourceDesc &r) { r.res.pitch2D.pitchInBytes = 40 * sizeof(float); }\n"
    "void make(cudaTextureObject_t *t, cudaResourceDesc *r, cudaTextureDesc *d) {\n"
    "  cudaCreateTextureObject(t, r, d, 0);\n}",
    by_hand="Nothing, unless the texture's speed matters. Then do what the message says.",
)

_QUERIES = ("GetTextureObjectTextureDesc", "GetTextureObjectResourceDesc", "GetTextureObjectResourceViewDesc")
_REPLACEMENTS = {
    spelling: f"porter_cuda{name}"
    for name in ("CreateTextureObject", "DestroyTextureObject", *_QUERIES)
    for spelling in spelled_both_ways(name)
}
_READS = {"tex1D", "tex2D", *DEEP_READS}
_PITCH_ALIGNMENT = 256
TRIGGERS = {*_REPLACEMENTS, *_REPLACEMENTS.values(), *_READS, "tex1Dfetch", "addressMode", "pitchInBytes"}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not project.shared(_is_in_use):
        return
    message = "a texture that AMD's hardware refuses or misreads is read in software"
    for site in (*vendor_uses(unit, project, _REPLACEMENTS), *unit.uses(set(_REPLACEMENTS.values()))[:1]):
        edits = [Edit(site.start, site.end, _REPLACEMENTS[site.name])] if site.name in _REPLACEMENTS else []
        needs = ["meanings/texture_objects"]
        yield SOFTWARE_TEXTURE.at(unit, site.start, message, edits, needs=needs, subject=site.name, library="cuda")
    for site in unit.uses(_READS if has_texture_units(project) else {*_READS, "tex1Dfetch"})[:1]:
        needs = ["meanings/texture_reads"]
        yield SOFTWARE_TEXTURE.at(unit, site.start, message, needs=needs, subject=site.name, library="cuda")
    if has_texture_units(project) and not unit.words.isdisjoint({"cudaTextureDesc", "cudaResourceDesc"}):
        yield from _avoidable(unit, project)


def _is_in_use(project: Project) -> bool:
    """Code that was written as HIP keeps its textures."""
    makers = project.index.paths_with({*spelled_both_ways("CreateTextureObject"), "porter_cudaCreateTextureObject"})
    is_cuda = (
        "porter_cudaCreateTextureObject" in unit.words or uses_cuda(unit, project) for unit in c_units(project, makers)
    )
    return any(is_cuda) and project.shared(needs_software)


def _avoidable(unit: CUnit, project: Project) -> Iterator[Finding]:
    for modes in address_modes(unit):
        if modes.are_mixed:
            message = "two address modes make this texture slower on AMD: if one mode will do, give it to every axis"
            yield SLOW_TEXTURE.at(unit, modes.offset, message, subject="address mode")
    for target, value in values_given(unit, "pitchInBytes"):
        if value and _is_unpadded(value, unit, project):
            message = "rows that are no multiple of 256 bytes make this texture slower on AMD: use hipMallocPitch"
            yield SLOW_TEXTURE.at(unit, target.start, message, subject="texture pitch")


def _is_unpadded(pitch: Expression, unit: CUnit, project: Project) -> bool:
    """Whether a pitch is known to be no multiple of AMD's, or is just the texture's width in bytes."""
    if (size := constants_in(unit, project).value(pitch)) is not None:
        return size % _PITCH_ALIGNMENT != 0
    widths = {value.text for target, value in values_given(unit, "width") if value and "pitch2D" in target.text}
    return pitch.operator == "*" and any(factor.text in widths for factor in pitch.operands)
