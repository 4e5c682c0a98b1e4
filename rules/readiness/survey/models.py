"""The programming models of each file, and whether the target runs them."""

from collections.abc import Iterator

from porter.ir.findings import Fact, Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.sites.models import MODELS
from porter.vendors.project import Project

from ._evidence import fact
from ._models import models_in

LANGUAGES = {Language.C, Language.FORTRAN, Language.OPENCL}

MODEL_SUPPORT = Rule(
    "SITE101",
    "model-support",
    Severity.NOTE,
    why="The target's profile says that this model has limited support there. If it has none, and porter cannot "
    "translate it, the finding is manual.",
    before="#include <sycl/sycl.hpp>",
    by_hand="Build as the report's lines for the target show, and compare results and speed with a known run.",
    example_file="example.cpp",
)


def check(unit: Source, project: Project) -> Iterator[Fact | Finding]:
    for name, offset in unit.derived(models_in, project).items():
        yield fact("model", name, unit, offset)
        model, site = MODELS[name], project.site
        status = site.model(name, unit.language.value)
        if model.ported_to or status.support == "full":
            continue
        is_blocked = status.support == "none" and model.needs_gpu
        message = f"{model.title} on {site.name}: {status.note or 'not available; use HIP or OpenMP offload'}"
        yield MODEL_SUPPORT.at(unit, offset, message, severity=Severity.MANUAL if is_blocked else None, subject=name)
