"""Passing device memory to MPI."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Fact, Finding, Rule, Severity
from porter.ir.source import Source
from porter.vendors.project import Project

from ._lines import first_of_each

GPU_AWARE_MPI = Rule(
    "JOB106",
    "gpu-aware-mpi",
    Severity.REVIEW,
    why="Each MPI has its own switch for device pointers. Cray's needs both MPICH_GPU_SUPPORT_ENABLED=1 at run time "
    "and its GTL library at link time; with the first alone, the job aborts.",
    before="export MV2_USE_CUDA=1",
    by_hand="Set the variable, and link with Cray's wrappers under a craype-accel-amd module, or else add the link "
    "flags that the message gives.",
    example_file="job.sh",
)

_QUERIES = {"MPIX_Query_cuda_support", "MPIX_CUDA_AWARE_SUPPORT"}
_SWITCHES = "MV2_USE_CUDA MPICH_RDMA_ENABLED_CUDA PSP_CUDA OMPI_MCA_opal_cuda_support opal_cuda_support".split()
_OF_CRAY = "MPICH_GPU_SUPPORT_ENABLED"
TRIGGERS = {*_QUERIES, *_SWITCHES, _OF_CRAY, "cuda_copy", "cuda_ipc", "smpiargs"}


def check(unit: Source, project: Project) -> Iterator[Finding | Fact]:
    site = project.site
    link = site.filled(f"link {site.mpi_link}") if site.mpi_link else ""
    advice = site.mpi_advice or f"set {site.mpi_environment} and {link}"
    if isinstance(unit, CUnit):
        for use in unit.uses(_QUERIES)[:1]:
            message = f"{use.name} does not tell whether MPI takes AMD's device pointers; on {site.name} {advice}"
            yield GPU_AWARE_MPI.at(unit, use.start, message, subject=use.name)
        return
    pattern = rf"\b({'|'.join([*_SWITCHES, _OF_CRAY])})[= ](?![\"']?(?:0|false))|\b(cuda_copy|cuda_ipc|smpiargs\W+gpu)"
    for match in first_of_each(unit, f"({pattern})"):
        name = match[2] or ("--smpiargs=-gpu" if "smpi" in match[3] else match[3])
        yield Fact("flag", "mpi", unit.path, unit.locate(match.start())[0])
        if site.mpi_environment.startswith(name) and link:
            message = f"{name} needs Cray's GTL library: outside Cray's wrappers, {link}"
            yield GPU_AWARE_MPI.at(unit, match.start(), message, severity=Severity.NOTE, subject=name)
        else:
            message = f"{name} is for another machine's GPU-aware MPI: on {site.name} {advice}"
            yield GPU_AWARE_MPI.at(unit, match.start(), message, subject=name)
