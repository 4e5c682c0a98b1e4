"""The checklist: what a code uses, with a place as evidence for each entry."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from porter.engine.analysis import Analysis
from porter.ir.findings import Fact, Finding, Severity
from porter.ir.source import Language
from porter.paths import is_borrowed
from porter.sites.models import MODELS
from porter.sites.profiles import ModelSupport
from porter.vendors.project import Project

_SIDE_FOLDERS = re.compile(r"(?i)(?:^|/)(?:tests?|examples?|docs?|benchmarks?|dev|tools?|samples?)[/_]")


@dataclass(frozen=True, order=True)
class Place:
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass
class ModelUse:
    name: str
    title: str
    files: list[str]
    support: dict[str, ModelSupport]  # at the site, by each language that the code uses it in
    evidence: Place


@dataclass
class LibraryUse:
    pack: str
    name: str
    hip: str
    roc: str
    is_drop_in: bool  # whether porter has a table that renames its calls
    calls: list[str]
    uncovered: list[str]
    evidence: Place


@dataclass
class Mention:
    name: str
    advice: str
    evidence: Place


@dataclass
class Inventory:
    models: list[ModelUse]
    libraries: list[LibraryUse]
    frameworks: list[Mention]
    applications: list[Mention]
    python: list[Mention]
    clues: list[Mention]
    facts: dict[str, dict[str, list[Fact]]]  # by kind and name

    def model(self, name: str) -> ModelUse | None:
        return next((model for model in self.models if model.name == name), None)

    def has_flag(self, name: str) -> bool:
        return name in self.facts["flag"]

    @property
    def gpu_models(self) -> list[ModelUse]:
        """Standard parallelism counts only where the build offloads it."""
        return [model for model in self.models if MODELS[model.name].needs_gpu or self.has_flag("stdpar")]

    @property
    def uses_gpus(self) -> bool:
        return bool(self.gpu_models or self.libraries or self.python or self.facts["gpu-framework"])


def take_inventory(analysis: Analysis, findings: list[Finding]) -> Inventory:
    project = analysis.project
    facts: dict[str, dict[str, list[Fact]]] = defaultdict(dict)
    for fact in analysis.facts:
        facts[fact.kind].setdefault(fact.name, []).append(fact)

    def mentions(*kinds: str) -> list[Mention]:
        groups = (group for kind in kinds for group in facts[kind].values())
        return [Mention(group[0].name, group[0].detail, _evidence(group, project)) for group in groups]

    models = [_model(name, facts["model"][name], project) for name in MODELS if name in facts["model"]]
    return Inventory(
        sorted(models, key=lambda model: -len(model.files)),
        _libraries(facts, findings, project),
        mentions("gpu-framework", "framework"),
        mentions("application"),
        mentions("python"),
        mentions("clue"),
        facts,
    )


def _evidence(sightings: Iterable[Fact | Finding], project: Project) -> Place:
    """The sighting that lies nearest to the heart of the code."""
    first = {each.path: each.line for each in reversed(list(sightings))}

    def distance(path: str) -> tuple[bool, bool, int, str]:
        is_aside = bool(_SIDE_FOLDERS.search(path.removeprefix(project.root)))
        return is_borrowed(path, project.root), is_aside, path.count("/"), path

    path = min(first, key=distance)
    return Place(path, first[path])


def _model(name: str, facts: list[Fact], project: Project) -> ModelUse:
    languages = {project.files.get(fact.path, Language.C).value for fact in facts}
    support = {language: project.site.model(name, language) for language in sorted(languages)}
    return ModelUse(name, MODELS[name].title, [fact.path for fact in facts], support, _evidence(facts, project))


def _libraries(facts: dict[str, dict[str, list[Fact]]], findings: list[Finding], project: Project) -> list[LibraryUse]:
    sightings: dict[str, list[Fact | Finding]] = defaultdict(list)
    for kind in ("library", "call"):
        for pack, group in facts[kind].items():
            sightings[pack] += group
    for finding in findings:
        if finding.library and finding.library != "cuda":
            sightings[finding.library].append(finding)
    # The runtime is a programming model, not one of the libraries.
    packs = [pack for pack in sightings if pack != "cuda" and pack in project.packs.by_name]
    uses = (_library(pack, sightings[pack], project) for pack in packs)
    return sorted(uses, key=lambda use: (-len(use.calls), use.pack))


def _library(pack: str, sightings: list[Fact | Finding], project: Project) -> LibraryUse:
    about = project.packs.by_name[pack].library
    findings = [each for each in sightings if isinstance(each, Finding)]
    names = {each.subject if isinstance(each, Finding) else each.detail for each in sightings}
    stuck = {each.subject for each in findings if each.severity is Severity.MANUAL}
    rewritten = {each.subject for each in findings if each.edits}
    calls, uncovered = [], []
    for name in sorted(names):
        api = project.catalog.api(name)
        # Without a table there is only the spelling to tell a function from a type or a constant.
        if api.kind == "function" if api else _is_spelled_like_a_call(name) and name in stuck:
            calls.append(name)
            if name in stuck or not (name in rewritten or (api and api.exists_in(project.rocm))):
                uncovered.append(name)
    is_drop_in = pack in project.catalog.drop_in_packs
    title, hip, roc = (str(about.get(key, "")) for key in ("name", "hip", "roc"))
    return LibraryUse(pack, title or pack, hip, roc, is_drop_in, calls, uncovered, _evidence(sightings, project))


def _is_spelled_like_a_call(name: str) -> bool:
    return name.isidentifier() and not (name.isupper() or name.islower() or name.endswith("_t"))
