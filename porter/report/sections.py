"""The report as sections of plain text, which the terminal, Markdown and HTML each lay out in their own way."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from porter.ir.findings import Severity
from porter.output.text import counted
from porter.report.back_ends import native_openacc
from porter.report.inventory import LibraryUse, ModelUse
from porter.report.readiness import Readiness
from porter.report.set_aside import parts_set_aside
from porter.report.steps import next_steps, site_lines
from porter.report.wording import listed
from porter.report.work import Cause
from porter.sites.models import MODELS

_LONGEST_GIST = 90
_LANGUAGES = {"c": "C and C++", "fortran": "Fortran", "opencl": "OpenCL C"}


class Row(NamedTuple):
    label: str
    text: str
    place: str = ""
    gist: str = ""  # stands for the text in a short report


@dataclass
class Section:
    title: str
    columns: Sequence[str] = ()  # one for each field of a row; empty for a field that is not worth a column
    rows: Sequence[Row] = ()
    rows_in_brief: int = 0  # how many of them even the shortest report shows
    lead: str = ""
    steps: Sequence[str] = ()
    code: Sequence[str] = ()
    names_the_rest: bool = False  # whether a short report lists the labels of the other rows
    is_charted: bool = False


def heading(report: Readiness) -> str:
    site = report.site
    return f"{report.name} on {site.name} ({site.gpu}, {site.architecture}, ROCm {site.rocm})"


def provenance(report: Readiness) -> str:
    return (
        f"From reading {counted(report.source_files, 'source file')} ({counted(report.lines, 'line')}); nothing was "
        f"compiled or run. Site facts as of {report.site.checked}, from {'; '.join(report.site.sources)}."
    )


def sections(report: Readiness) -> list[Section]:
    inventory, work = report.inventory, report.work
    uses = ("What", "On the target", "Evidence")
    causes = ("Units", "Cause", "Example")
    manual, reviews, notes = (
        [_cause(cause) for cause in work.causes_of(severity)]
        for severity in (Severity.MANUAL, Severity.REVIEW, Severity.NOTE)
    )
    scripts = [_cause(cause)._replace(label=counted(cause.files, "file")) for cause in work.scripts]
    mentions = [Row(clue.name, "mentioned", str(clue.evidence)) for clue in inventory.clues]
    clues = Section("Clues in the documentation", ("Topic", "", "Place"), mentions, 0 if inventory.uses_gpus else 4)
    found = [
        Section("What it uses", uses, list(_uses(report)), 6, names_the_rest=True),
        Section("The work", ("Folder", "Places", ""), list(_folders(report)), 2, _shares(report), is_charted=True),
        Section("By hand, by the units it blocks", causes, manual, 3),
        Section("To review", causes, reviews, 0 if manual else 2),
        Section("Set aside", ("What", "To bring it in", "Example"), list(_set_aside(report)), 2),
        Section("Next", steps=list(next_steps(report))),
        Section("Pitfalls of unported OpenACC", ("", "Pitfall", "Seen at"), list(_pitfalls(report)), 5),
        Section(f"On {report.site.name}", code=site_lines(report)),
        Section("Job scripts", ("Files", "What to change", "Example"), scripts, 0 if manual else 2),
        Section("Notes", causes, notes),
    ]
    found.insert(len(found) if inventory.uses_gpus else 1, clues)
    for section in found:
        section.rows = [row._replace(place=report.short(row.place)) for row in section.rows]
    return [each for each in found if each.rows or each.steps or each.code]


def _uses(report: Readiness) -> Iterator[Row]:
    inventory = report.inventory
    for model in inventory.models:
        yield Row(model.title, f"{counted(len(model.files), 'file')}; {_fate(model, report)}", str(model.evidence))
    for mention in inventory.applications:
        yield Row(mention.name, mention.advice, str(mention.evidence))
    for library in sorted(inventory.libraries, key=lambda library: (library.is_drop_in, -len(library.uncovered))):
        yield Row(library.name, _counterparts(library), str(library.evidence))
    for mention in [*inventory.frameworks, *inventory.python]:
        yield Row(mention.name, mention.advice, str(mention.evidence))


def _set_aside(report: Readiness) -> Iterator[Row]:
    for part in parts_set_aside(report.inventory):
        building = f"; built with {part.switch}" if part.switch else ""
        yield Row(part.reason, f"--enable {part.enable} ({counted(part.files, 'file')}{building})", str(part.evidence))


def _pitfalls(report: Readiness) -> Iterator[Row]:
    support = None if report.back_ends else native_openacc(report.inventory)
    for name, text in support.pitfalls.items() if support else ():
        seen = report.inventory.facts["flag"].get(name)
        yield Row("", text, f"{seen[0].path}:{seen[0].line}" if seen else "")


def _fate(model: ModelUse, report: Readiness) -> str:
    ported_to = MODELS[model.name].ported_to
    if model not in report.inventory.gpu_models:
        return "no build file offloads it"
    if ported_to and any(back_end.model in (ported_to, "hip") for back_end in report.back_ends):
        return "the back end for NVIDIA"
    fates = {}
    for language, status in model.support.items():
        if status.support == "none":
            fates[language] = f"port to {MODELS[ported_to].title}" if ported_to else "not available"
        else:
            fates[language] = status.note or "supported"
    if len(set(fates.values())) == 1:
        return next(iter(fates.values()))
    return "; ".join(f"{_LANGUAGES[language]}: {fate}" for language, fate in fates.items())


def _counterparts(library: LibraryUse) -> str:
    names = ", ".join(filter(None, (library.hip, library.roc))) or "no counterpart"
    calls = len(library.calls)
    if not library.is_drop_in:
        return f"{names}, by hand" + (f"; {counted(calls, 'name')} used" if calls else "")
    return names + (f"; {calls - len(library.uncovered)} of {counted(calls, 'call')} covered" if calls else "")


def _shares(report: Readiness) -> str:
    work = report.work
    automatic = work.port[Severity.AUTOMATIC]
    text = f"{automatic:,} of {counted(work.total, 'place')} automatic ({work.automatic_percent}%)."
    if work.units_blocked:
        text += f" {work.units_blocked:,} of {counted(work.units, 'unit')} blocked."
    return text


def _folders(report: Readiness) -> Iterator[Row]:
    words = {Severity.MANUAL: "by hand", Severity.REVIEW: "to review", Severity.AUTOMATIC: "automatic"}
    for folder, counts in report.work.folders.items():
        shares = ", ".join(f"{counts[severity]:,} {word}" for severity, word in words.items() if counts[severity])
        yield Row(folder_label(folder, report), shares)


def folder_label(folder: str, report: Readiness) -> str:
    return report.short(os.path.join(folder, "")) or "./"


def _cause(cause: Cause) -> Row:
    example = cause.example
    others = [subject for subject in cause.subjects if subject != example.subject]
    extent = [counted(cause.places, "place")] if cause.places > 1 else []
    also = [f"also {listed(others, 2)}"] if others else []
    message = example.message.strip().rstrip(".")
    text = f"{message} ({', '.join([example.rule, *extent, *also])})"
    gist = f"{textwrap.shorten(message, _LONGEST_GIST, placeholder=' ...')} ({', '.join([example.rule, *extent])})"
    label = counted(cause.units, "unit") if cause.units else counted(cause.files, "file")
    return Row(label, text, f"{example.path}:{example.line}", gist)
