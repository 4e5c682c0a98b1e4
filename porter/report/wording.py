"""The verdict in words."""

from collections.abc import Iterable

from porter.configuration.parts import Reason
from porter.ir.findings import Severity
from porter.output.text import counted
from porter.report.back_ends import native_openacc, runs_on_native_openacc
from porter.report.readiness import Readiness, Verdict
from porter.report.set_aside import parts_set_aside
from porter.sites.models import MODELS


def listed(words: Iterable[str], most: int = 3) -> str:
    words = list(words)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def need(number: int, noun: str) -> str:
    return f"{counted(number, noun)} need{'s' if number == 1 else ''}"


def verdict_sentence(report: Readiness) -> str:
    settings = report.analysis.project.settings
    parts = [_main_sentence(report)]
    if report.unread and (report.inventory.uses_gpus or report.work.total > len(report.unread)):
        parts.append(f"{counted(len(report.unread), 'file')} could not be read.")
    if features := [each.enable for each in parts_set_aside(report.inventory) if each.reason == Reason.OPTIONAL]:
        parts.append(f"That is without {listed(features)}, which the build leaves off.")
    if report.verdict is Verdict.AUTOMATIC:
        parts.append("Nothing has been compiled yet.")
    if settings.select or settings.ignore:
        parts.append("Some rules were left out.")
    return " ".join(parts)


def _main_sentence(report: Readiness) -> str:
    site, verdict = report.site.name, report.verdict
    if not report.inventory.uses_gpus and report.unread and report.work.total == len(report.unread):
        return (
            f"porter cannot tell whether this code uses GPUs: {counted(len(report.unread), 'file')} could not be read."
        )
    if verdict is Verdict.NO_GPU:
        return _without_gpus(report)
    if report.back_ends:
        return _with_back_end(report)
    if verdict is Verdict.READY and not runs_on_native_openacc(report.inventory):
        return f"{_this_code(report)} needs no port to run on {site}{_limits(report)}.{_to_review(report)}"
    acc = native_openacc(report.inventory)
    compiler = acc and (acc.compiler or "the site's compiler")
    if runs_on_native_openacc(report.inventory):
        port = f" For a port to OpenMP offload, {_effort(report)}." if verdict is not Verdict.READY else ""
        return f"This Fortran OpenACC code may run on {site} as it is, under {compiler} alone.{port}"
    as_it_is = f" Its Fortran OpenACC may also run as it is under {compiler}." if acc else ""
    is_for_nvidia = report.inventory.libraries or any(MODELS[each.name].ported_to for each in report.inventory.models)
    needs = "a port" if is_for_nvidia else "changes"
    work = f"{_this_code(report, to_port=True)} needs {needs} to run on {site}: {_effort(report)}."
    return work + as_it_is + _portable(report)


def _portable(report: Readiness) -> str:
    """OpenCL or SYCL in about as many files as CUDA is a back end of its own, and may be all that the user needs."""
    cuda = report.inventory.model("cuda")
    others = filter(None, map(report.inventory.model, ("opencl", "sycl")))
    titles = [
        model.title
        for model in others
        if cuda and len(model.files) * 3 >= len(cuda.files)
        if all(each.support != "none" for each in model.support.values())
    ]
    return f" Its {listed(titles)} code needs no port, and may be enough." if titles else ""


def _without_gpus(report: Readiness) -> str:
    if applications := [each.name for each in report.inventory.applications]:
        return f"There is no GPU code to port here, and {listed(applications)} can already use AMD's GPUs."
    if not report.source_files:
        return "porter found no C, C++, Fortran or Python source here, so there is nothing to judge."
    return f"This code does not use GPUs: porter found no GPU code in {counted(report.source_files, 'source file')}."


def _with_back_end(report: Readiness) -> str:
    back_end = report.back_ends[0]
    article = "an" if back_end.title[0] == "O" else "a"
    switch = f" ({back_end.switch})" if back_end.switch else ""
    advice = (
        f"This code already has {article} {back_end.title} back end: "
        f"switch it on{switch} to run on {report.site.name}, rather than port."
    )
    if report.verdict is Verdict.READY:
        return advice + _to_review(report)
    return f"{advice} For what is still written for NVIDIA, {_effort(report)}."


def _this_code(report: Readiness, to_port: bool = False) -> str:
    inventory = report.inventory
    models = [model.title for model in inventory.gpu_models if MODELS[model.name].ported_to or not to_port]
    others = [each.name for group in (inventory.libraries, inventory.frameworks, inventory.python) for each in group]
    titles = models or [model.title for model in inventory.gpu_models] or others[:1]
    return " ".join(filter(None, ["This", listed(titles) if len(titles) <= 3 else "GPU", "code"]))


def _effort(report: Readiness) -> str:
    work = report.work
    manual, review = work.port[Severity.MANUAL], work.port[Severity.REVIEW]
    changes = work.port[Severity.AUTOMATIC] or sum(bool(finding.edits) for finding in report.findings)
    if not manual:
        every = "the one change" if changes == 1 else f"all {changes:,} changes"
        return f"porter can make {every}" + (f", and {need(review, 'place')} a review" if review else "")
    automatic = f"porter can make {counted(changes, 'change')}, and " if changes else ""
    return f"{automatic}{need(manual, 'place')} a person"


def _limits(report: Readiness) -> str:
    models = (model for model in report.inventory.gpu_models if not MODELS[model.name].ported_to)
    limited = [model.title for model in models if any(each.support != "full" for each in model.support.values())]
    return f", though support for {listed(limited)} is limited there" if limited else ""


def _to_review(report: Readiness) -> str:
    review = report.work.port[Severity.REVIEW]
    return f" {need(review, 'place')} a review." if review else ""
