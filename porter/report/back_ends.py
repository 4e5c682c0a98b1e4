"""Ways onto AMD's GPUs that a code has without a port."""

import re
from collections import Counter
from dataclasses import dataclass

from porter.configuration.unused import folders_chosen_by_name
from porter.ir.findings import Fact, Finding
from porter.paths import is_borrowed
from porter.report.inventory import Inventory, Place
from porter.sites.models import MODELS
from porter.sites.profiles import ModelSupport
from porter.vendors.project import Project

_MODEL_IN_A_PATH = re.compile(r"(?i)cuda|open_?acc|acc|open_?mp\d*|omp\d*|target|offload|\.\w+$|[-_]")


@dataclass
class BackEnd:
    model: str
    switch: str  # what turns it on, if a build file shows that
    evidence: Place

    @property
    def title(self) -> str:
        return MODELS[self.model].title


def find_back_ends(inventory: Inventory, findings: list[Finding], project: Project) -> list[BackEnd]:
    """The HIP and OpenMP back ends that stand beside one for NVIDIA alone, and OpenACC that Cray builds for AMD."""

    def own(kind: str, name: str) -> list[Fact]:
        return [fact for fact in inventory.facts[kind].get(name, ()) if not is_borrowed(fact.path, project.root)]

    def switch(name: str, kind: str = "switch") -> Fact | None:
        switches = (fact for fact in own(kind, name) if not re.search("(?i)test|internal", fact.detail))
        return min(switches, key=lambda fact: fact.path.count("/"), default=None)

    cuda = {fact.path for name in ("cuda", "cuda-fortran") for fact in own("model", name)}
    for_nvidia = cuda | {fact.path for fact in own("model", "openacc")}
    hip = own("model", "hip")
    openmp = own("model", "openmp-offload")
    signs: dict[str, Fact | None] = {}

    # A port in progress also has HIP and CUDA, but in the same files, and nothing that tells them apart.
    marks = own("back-end", "hip")
    hip_files = {fact.path for fact in hip}
    unported = cuda & {finding.path for finding in findings if finding.library and finding.edits}
    if project.shared(folders_chosen_by_name) and hip:
        signs["hip"] = next((fact for fact in hip if "/hip/" in f"/{fact.path}"), hip[0])
    elif switch("hip") and cuda and (marks or cuda - hip_files):
        signs["hip"] = switch("hip")
    elif twin := next((mark.detail for mark in marks if mark.detail), None):
        signs["hip"] = next((fact for fact in hip if fact.path.startswith(twin)), marks[0])
    elif marks and cuda and len(unported) * 2 < len(cuda | hip_files):
        signs["hip"] = switch("hip", "macro-switch") or marks[0]

    # CUDA and OpenMP in one file work together; OpenACC and OpenMP in one file are alternatives.
    shapes = {_MODEL_IN_A_PATH.sub("", path) for path in for_nvidia - cuda.intersection(each.path for each in openmp)}
    twins = [fact for fact in openmp if _MODEL_IN_A_PATH.sub("", fact.path) in shapes]
    if openmp and for_nvidia and (switch("openmp-offload") or len(twins) * 4 >= len(for_nvidia)):
        signs["openmp-offload"] = switch("openmp-offload") or twins[0]

    if own("model", "openacc"):
        signs["openacc"] = next(iter(own("back-end", "openacc")), None)

    def spelling(model: str, sign: Fact) -> str:
        """Documents and scripts know better than a build file's internals what a user types."""
        if model == "hip" and (variables := project.shared(folders_chosen_by_name).values()):
            return f"-D{min(variables)}=hip"
        if model == "openacc":
            return "Cray's -hacc"
        typed = Counter(fact.detail for fact in own("typed-switch", model))
        return typed.most_common(1)[0][0] if typed else sign.detail * ("switch" in sign.kind)

    return [BackEnd(model, spelling(model, sign), Place(sign.path, sign.line)) for model, sign in signs.items() if sign]


def native_openacc(inventory: Inventory) -> ModelSupport | None:
    """The site's support for the code's Fortran OpenACC, if it has any."""
    model = inventory.model("openacc")
    support = model and model.support.get("fortran")
    return support if support and support.support != "none" else None


def runs_on_native_openacc(inventory: Inventory) -> bool:
    """Whether nothing else in the code is tied to NVIDIA."""
    model = inventory.model("openacc")
    is_alone = not (inventory.model("cuda") or inventory.model("cuda-fortran") or inventory.libraries)
    return bool(model and is_alone and all(each.support != "none" for each in model.support.values()))
