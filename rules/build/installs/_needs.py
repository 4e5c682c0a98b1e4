"""Which headers include a support file once they are ported."""

import os

from porter.frontends.c.unit import HEADER_SUFFIXES
from porter.ir.findings import Rule, Severity
from porter.ir.source import Language
from porter.vendors.project import Project


def support_by_header(project: Project) -> dict[str, set[str]]:
    """The names of the support files that each header includes. Use through `project.shared`."""
    headers = [path for path in project.paths(Language.C) if os.path.splitext(path)[1].lower() in HEADER_SUFFIXES]
    included = {path: filter(project.support.owns, project.index.external_headers([path])) for path in headers}
    names = {path: set(map(os.path.basename, files)) for path, files in included.items()}
    for finding in project.source_findings:
        if finding.needs and finding.path in names:
            names[finding.path] |= {project.support.sections.needed_for(need).file_name for need in finding.needs}
    return {path: files for path, files in names.items() if files}


INSTALLED_SUPPORT = Rule(
    "PORT711",
    "installed-support",
    Severity.AUTOMATIC,
    why="An installed header that includes a support file only compiles if that file is installed too. porter puts it "
    "among the headers, and adds it to CMake's rule.",
    before="project(lanes NONE)\ninstall(FILES include/sum.cuh DESTINATION include)",
    after="install(FILES include/sum.cuh include/porter_hip.h DESTINATION include)",
    by_hand="Install the support file so that the header's #include of it still leads there.",
    example_file="CMakeLists.txt",
    example_neighbours=(
        ("include/sum.cuh", "__device__ float next(float v) { return __shfl_down_sync(0xffffffff, v, 1); }\n"),
    ),
)
