"""`verify`, from the tree to the verdict."""

from collections.abc import Callable

from porter.discovery import discover
from porter.engine.analysis import analyse
from porter.project.workers import job_count
from porter.settings import Settings
from porter.vendors.build_needs import BuildNeeds
from porter.vendors.project import Project
from porter.verify.causes import Blame, Failure, causes_of
from porter.verify.compilers import Machine
from porter.verify.inspection import inspect
from porter.verify.running import Runner, Status
from porter.verify.summary import Verdict
from porter.verify.units import Units

_AS_MANY_AS_ARE_POLITE = 1 << 20  # a compilation is always worth a job


def verify_tree(
    paths: list[str],
    settings: Settings,
    chosen: list[str],
    progress: Callable[[int, int], None],
    with_kernels: bool,
    macros: list[str],
) -> Verdict:
    project = Project(discover(paths, settings), settings)
    definitions = [f"-D{macro}" for macro in macros]
    units = [unit._replace(flags=[*unit.flags, *definitions]) for unit in Units(project).all()]
    runner = Runner(Machine(project.site.architecture, chosen), units, project.shared(BuildNeeds).need_cxx17)
    jobs = job_count(settings.jobs, _AS_MANY_AS_ARE_POLITE)
    results = runner.run(jobs, progress)
    inspection = inspect(project, runner, results if with_kernels else [], jobs, progress)
    failures = [Failure(result.unit.path, result.output) for result in results if result.status is Status.FAILED]
    causes = causes_of(failures, project, [])
    if any(cause.blame is Blame.UNEXPLAINED for cause in causes):  # the rules only run if they have to
        causes = causes_of(failures, project, analyse(paths, settings).findings)
    return Verdict(project, runner.compilers, results, causes, inspection)
