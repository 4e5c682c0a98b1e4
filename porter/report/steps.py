"""What to do next, and the lines that build and run the code at the target."""

import re
import shlex
from collections.abc import Iterator

from porter.ir.findings import Severity
from porter.ir.source import Language
from porter.output.text import counted
from porter.report.back_ends import native_openacc, runs_on_native_openacc
from porter.report.readiness import Readiness, Verdict
from porter.report.wording import listed
from porter.settings import Settings
from porter.sites.models import MODELS


def command(report: Readiness, name: str) -> str:
    """A porter command for the same tree and target."""
    target = report.analysis.project.settings.target
    words = [
        *(report.paths if report.paths != ["."] else ()),
        *(("--target", target) if target != Settings().target else ()),
    ]
    return shlex.join(["porter", name, *words]) if len(report.paths) <= 3 else f"porter {name} PATH..."


def next_steps(report: Readiness) -> Iterator[str]:
    site, work = report.site.name, report.work
    if report.unread:
        yield f"Mend or --exclude the {counted(len(report.unread), 'file')} that porter could not read."
    if applications := [each.name for each in report.inventory.applications]:
        yield f"See whether {site} has {listed(applications)} installed, before you build or port anything."
    if report.verdict is Verdict.NO_GPU:
        if report.inventory.clues:
            yield "The documentation speaks of GPUs: look for GPU code in other branches, submodules or dependencies."
        return
    for back_end in report.back_ends[:1]:
        how = f" with {back_end.switch}" if back_end.switch else ""
        yield f"Build the {back_end.title} back end{how} (see {report.short(back_end.evidence)}), and run the tests."
    if (acc := native_openacc(report.inventory)) and not report.back_ends:
        warning = ", and mind its pitfalls" if acc.pitfalls else ""
        yield f"Try the Fortran OpenACC as it is, with `{acc.compile}`{warning}."
    is_optional = bool(report.back_ends) or runs_on_native_openacc(report.inventory)
    if any(finding.edits for finding in report.findings):
        start = "If that is not enough, read" if is_optional else "Read"
        yield f"{start} `{command(report, 'diff')}`, then run `{command(report, 'apply')}`."
        if _suits_header_style(report):
            yield "If the code also stays in use on NVIDIA, add `--style header`: builds there then need no HIP."
    if manual := [cause for cause in work.causes_of(Severity.MANUAL) if cause.example.path not in report.unread]:
        first = manual[0].example
        place = report.short(f"{first.path}:{first.line}")
        yield f"Start the hand work at {place}; see `porter explain {first.rule}`."
    if places := sum(cause.places for cause in work.scripts if cause.severity is Severity.REVIEW):
        yield f"Adapt the scripts that you will use on {site} ({counted(places, 'place')} to review)."
    if report.verdict is not Verdict.READY and report.inventory.gpu_models:
        yield f"Run `porter verify --build COMMAND` on {site}, then check results with `porter trace` and `compare`."
    elif report.verdict is Verdict.READY and not is_optional:
        yield f"Build and test on {site} with the lines below."


def _suits_header_style(report: Readiness) -> bool:
    """A first port of CUDA in a project that others build too."""
    project = report.analysis.project
    is_first_port = not project.records.all and project.settings.style != "header" and not report.back_ends
    return is_first_port and bool(report.inventory.model("cuda") and project.paths(Language.DOCUMENT))


def _for_one_process(job: list[str]) -> list[str]:
    """The site's job, cut down to one task on one GPU."""
    counts = r"(--ntasks(?:-per-node)?=|--gpus-per-node=|(?<= )-n ?)\d+"
    requests = [re.sub(counts, r"\g<1>1", line) for line in job if line.startswith(("#", "export"))]
    asks_for_gpu = any("--gpus" in line for line in requests)
    if not any(line.startswith("srun") for line in job):
        return job
    return [*requests, "srun ./app" if asks_for_gpu else "srun --ntasks=1 --gpus=1 ./app"]


def site_lines(report: Readiness) -> list[str]:
    site, inventory = report.site, report.inventory
    if not inventory.uses_gpus:
        return []
    builds = dict(_compile_lines(report))
    lines = ["module load " + " ".join(site.modules)] if site.modules else []
    lines += [f"{line} ...  # {title}" for line, title in builds.items()]
    exports = []
    if inventory.has_flag("mpi") and site.mpi_environment and inventory.gpu_models:
        exports.append(f"export {site.mpi_environment}  # GPU-aware MPI")
        if site.mpi_link:
            lines.append(f"# Link for MPI: {site.mpi_link}")
    is_managed = inventory.has_flag("managed-memory") or inventory.has_flag("stdpar")
    if is_managed and not any("HSA_XNACK" in line for line in site.job):
        exports.append("export HSA_XNACK=1  # managed memory")
    may_use_mpi = inventory.has_flag("mpi") or inventory.applications or inventory.has_flag("mpi-in-build")
    job = site.job if may_use_mpi else _for_one_process(site.job)
    requests = [line for line in job if line.startswith("#")]
    return [site.filled(line) for line in (*lines, *requests, *exports, *job[len(requests) :])]


def _compile_lines(report: Readiness) -> Iterator[tuple[str, str]]:
    wanted = [back_end.model for back_end in report.back_ends[:1]]
    for model in report.inventory.gpu_models:
        for language in model.support:
            for name in filter(None, (model.name, MODELS[model.name].ported_to)):
                line = report.site.model(name, language).compile
                if line and (not wanted or name in wanted) and (name, language) != ("hip", "fortran"):
                    yield line, MODELS[name].title
    if report.inventory.libraries and not report.inventory.gpu_models:
        yield report.site.model("hip", "c").compile, MODELS["hip"].title
