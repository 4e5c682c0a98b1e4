"""What a job asks of the scheduler."""

import re
from collections.abc import Iterator

from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._lines import first_of_each

LANGUAGES = {Language.SCRIPT}
TRIGGERS = {"SBATCH", "srun", "salloc", "sbatch", "PBS", "BSUB", "jsrun"}

GPU_REQUEST = Rule(
    "JOB101",
    "gpu-request",
    Severity.REVIEW,
    why="The job asks for a type of NVIDIA GPU, for a GPU partition that the target lacks, or for GPUs in the terms "
    "of another scheduler. An MI250X counts as two devices.",
    before="#SBATCH --gres=gpu:a100:4",
    by_hand="Start from the Slurm lines that `porter scan` prints for the target.",
    example_file="job.sh",
)

_NVIDIA_GPU = r"(?i)(?<![a-z0-9])(?:[vaphb]100|g?[hb]200|a[134]0|k[248]0|l40?s?|t4|rtx\w*|tesla|volta|ampere|nvidia)"
_SLURM_OPTION = r"(?<!\S)((?:--(?:gres|gpus[\w-]*|constraint|partition)[= ]|-[CGp] *)[^\s#]+)"
_OTHER_SCHEDULER = r"(#PBS[^\n]*\b(?:ngpus|gpus)=\d+|#BSUB[^\n]*(?:-gpu|gpumps|ngpus)|\bjsrun\b)"


def check(unit: Source, project: Project) -> Iterator[Finding]:
    site = project.site
    partitions = f" in partition {site.partitions[0]}" if site.partitions else ""
    advice = f"on {site.name} ask for --gpus-per-node=N{partitions}"
    options = [match for match in first_of_each(unit, _SLURM_OPTION) if _is_for_slurm(unit, match.start())]
    wants_gpus = any("gpu" in match[1].lower() or match[1].startswith("-G") for match in options)
    for match in options:
        option = unit.quote(*match.span(1))
        partition = re.fullmatch(r"(?:--partition[= ]|-p *)([\w.-]+)", option)
        if re.search(_NVIDIA_GPU + "(?![a-z0-9])", option):
            yield GPU_REQUEST.at(unit, match.start(), f"{option} asks for NVIDIA GPUs: {advice}")
        elif wants_gpus and partition and site.partitions and partition[1] not in site.partitions:
            yield GPU_REQUEST.at(unit, match.start(), f"{option} is no GPU partition of the target: {advice}")
    if other := next(first_of_each(unit, _OTHER_SCHEDULER), None):
        yield GPU_REQUEST.at(unit, other.start(), f"this GPU job is not written for Slurm: {advice}")


def _is_for_slurm(unit: Source, offset: int) -> bool:
    """Whether an option is the scheduler's, and not that of the program which it starts."""
    before = unit.text[max(unit.line_at(offset).start, offset - 1000) : offset]
    return unit.text.startswith(("--gres", "--gpus-per"), offset) or bool(
        re.search(r"^#SBATCH\b|\b(?:srun|salloc|sbatch)(?:\s+-\S+(?:\s+[\w$][^\s/]*)?)*\s+$", before)
    )
