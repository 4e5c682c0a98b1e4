"""Files around a build that do not take part in it: packaging, other machines' scripts, a second build system."""

import os
import re
from collections import Counter
from functools import cache

from porter.configuration.parts import Part, Reason
from porter.ir.source import Language, Source
from porter.vendors.project import Project

_PACKAGING = re.compile(
    r"(?i)(?:^|/)(?:\.?(?:ci|circleci|gitlab|github|jenkins|devcontainer)|packaging|debian|deb|rpm|spack|easybuild"
    r"|(?:conda|docker|singularity|apptainer)[\w.-]*|containers?|recipes?)/|(?:^|/)(?:conanfile|package)\.py$"
)
_FOLDER_OF_MACHINES = re.compile(r"(?i)(?:^|/)(?:machines?|hosts?|sites?|platforms?|clusters?|systems)/")
_FOLDER_OF_TOOLS = re.compile(
    r"(?i)(?:^|/)(?:tools?|utils?|utilities|scripts?|examples?|demos?|bench\w*|tests?|docs?)/"
)
_INTERPRETED = (".py", ".ipynb", ".m", ".jl", ".r", ".R", ".lua")
_BATCH_JOB = re.compile(r"(?m)^#(?:SBATCH|PBS|BSUB)")
_FEWEST_IN_A_COLLECTION = 3
_AROUND_A_BUILD = (Language.SCRIPT, Language.BUILD, Language.PYTHON)


def packaging(unit: Source, project: Project) -> Part | None:
    """A recipe that is all there is to see is what the user wants ported."""
    found = unit.language in _AROUND_A_BUILD and _PACKAGING.search(_inside(unit.path, project))
    is_beside_more = found and ("/" in found[0] or project.shared(_has_main_build))
    return Part(Reason.PACKAGING, unit.path) if is_beside_more else None


def for_another_machine(unit: Source, project: Project) -> Part | None:
    if unit.language not in (Language.SCRIPT, Language.MAKE, Language.CMAKE):
        return None
    path = _inside(unit.path, project).lower()
    words = set(re.findall(r"[a-z]+\d*", path)) | set(re.findall(r"(?=([a-z]+_[a-z]+))", path))
    if project.site.name.lower() in words:
        return None
    is_named = not words.isdisjoint(_machines()) or _FOLDER_OF_MACHINES.search(path)
    is_one_of_many = (
        unit.language is Language.SCRIPT
        and _BATCH_JOB.search(unit.text)
        and project.shared(_jobs_by_folder)[os.path.dirname(unit.path)] >= _FEWEST_IN_A_COLLECTION
    )
    return Part(Reason.MACHINE, unit.path) if is_named or is_one_of_many else None


def second_build(unit: Source, project: Project) -> Part | None:
    """Meson, Bazel and the like, beside a build that porter ports."""
    is_second = unit.language is Language.BUILD and project.shared(_has_main_build)
    return Part(Reason.SECOND_BUILD, unit.path) if is_second else None


def side_tool(path: str, project: Project) -> Part | None:
    """A helper in Python, MATLAB or the like, beside a program that is written in C, C++ or Fortran."""
    folder = _FOLDER_OF_TOOLS.search(_inside(path, project))
    if not folder or not path.endswith(_INTERPRETED) or re.search(r"(?:setup|build|configure|compile)\w*\.py$", path):
        return None
    has_kernels = any(each.endswith((".cu", ".cuf", ".hip")) for each in project.files)
    return Part(Reason.TOOL, folder.string[: folder.end() - 1]) if has_kernels else None


def _inside(path: str, project: Project) -> str:
    return os.path.relpath(path, project.root)


@cache
def _machines() -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "machines.txt"), encoding="utf-8") as file:
        return frozenset(file.read().split())


def _jobs_by_folder(project: Project) -> Counter[str]:
    return Counter(
        os.path.dirname(unit.path) for unit in project.units(Language.SCRIPT) if _BATCH_JOB.search(unit.text)
    )


def _has_main_build(project: Project) -> bool:
    """Whether CMake or Make builds the GPU code, or the whole tree."""
    for unit in project.units(Language.CMAKE, Language.MAKE):
        path = _inside(unit.path, project)
        if path == "CMakeLists.txt" or (path.count("/") <= 1 and re.search("(?i)nvcc|cuda|hipcc", unit.text)):
            return not path.endswith(".in")
    return False
