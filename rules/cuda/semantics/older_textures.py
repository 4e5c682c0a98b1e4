"""Texture references and the driver's texture objects, where the target refuses or misreads them."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import vendor_calls, vendor_uses
from porter.vendors.project import Project
from porter.vendors.types import types_in

from ._texture_settings import DEEP_READS, LINEAR_FILTER, address_modes, refuses_deep_filters, values_given

TRIGGERS = {"filterMode", "addressMode", "cudaBindTexture2D", "cuTexObjectCreate", "cuTexRefSetFilterMode"}

OLDER_TEXTURE = Rule(
    "MEAN786",
    "older-texture",
    Severity.MANUAL,
    why="gfx90a refuses to filter 3-D and layered arrays, and ROCm has one address mode for all axes and rows of "
    "whole multiples of 256 bytes. porter makes up for that only in the runtime's texture objects.",
    before="texture<float, 3> volume;\nvoid smooth() { volume.filterMode = cudaFilterModeLinear; }",
    by_hand="Make the texture with `cudaCreateTextureObject`, then run `porter apply` again.",
)

_ADVICE = "make it with cudaCreateTextureObject, which porter can read in software"
_DEEP_SHAPES = {
    "3",
    *(f"{prefix}TextureType{shape}" for prefix in ("cuda", "hip") for shape in ("3D", "1DLayered", "2DLayered")),
}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for offset, problem, severity in _problems(unit, project):
        yield OLDER_TEXTURE.at(unit, offset, f"{problem}: {_ADVICE}", severity=severity, subject="texture")


def _problems(unit: CUnit, project: Project) -> Iterator[tuple[int, str, Severity]]:
    refusal = f"{project.site.architecture} refuses to filter a 3-D or layered texture"
    is_of_driver = not unit.words.isdisjoint({"cuTexObjectCreate", "cuTexRefSetFilterMode"})
    if refuses_deep_filters(project):
        for target, value in values_given(unit, "filterMode"):
            if (
                value
                and not value.text.endswith("Point")
                and _shape_of_reference(target.start, unit, project) in _DEEP_SHAPES
            ):
                yield target.start, refusal, Severity.MANUAL
        for site in (
            vendor_uses(unit, project, LINEAR_FILTER)[:1]
            if is_of_driver and project.index.paths_with(DEEP_READS)
            else ()
        ):
            yield site.start, refusal, Severity.REVIEW
    for modes in address_modes(unit):
        is_older = is_of_driver or _shape_of_reference(modes.offset, unit, project)
        if len(set(modes.by_axis.values())) > 1 and is_older:
            yield modes.offset, "AMD gives every axis of this texture the first one's address mode", Severity.MANUAL
    for call in vendor_calls(unit, project, {"cudaBindTexture2D"}):
        pitch = syntax_of(unit).expression_over(call.arguments[-1]) if call.arguments else None
        if pitch and pitch.uncast.operator == "*":
            yield (
                call.name.start,
                "AMD refuses this texture unless its rows are a multiple of 256 bytes",
                Severity.REVIEW,
            )


def _shape_of_reference(offset: int, unit: CUnit, project: Project) -> str:
    """If the name at an offset is a texture reference: the second argument of its type."""
    name = syntax_of(unit).expression_at(offset)
    for declared in types_in(unit, project).meanings(name) if name and name.kind is Op.NAME else ():
        if declared.type.name == "texture":
            arguments = declared.type.arguments
            return declared.code[slice(*arguments[1])].strip() if len(arguments) > 1 else "1"
    return ""
