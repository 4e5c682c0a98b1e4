"""The report as JSON. docs/report.schema.json describes it."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from porter import __version__
from porter.ir.findings import Severity
from porter.report.inventory import LibraryUse, ModelUse
from porter.report.readiness import Readiness
from porter.report.set_aside import parts_set_aside
from porter.report.steps import next_steps, site_lines
from porter.report.wording import verdict_sentence
from porter.report.work import Cause

SCHEMA_VERSION = 1


def render(report: Readiness) -> Iterator[str]:
    """The findings come last, one to a line, so that they are never all in memory twice."""
    yield json.dumps(_summary(report), indent=2).removesuffix("\n}") + ',\n  "findings": ['
    quoted = json.encoder.encode_basestring_ascii
    for number, each in enumerate(report.findings):
        fixed = "true" if each.edits or each.severity is Severity.AUTOMATIC else "false"
        yield (
            f'{"," if number else ""}\n    {{"rule": {quoted(each.rule)}, "severity": {quoted(each.severity)}, '
            f'"path": {quoted(each.path)}, "line": {each.line}, "column": {each.column}, '
            f'"message": {quoted(each.message)}, "subject": {quoted(each.subject)}, '
            f'"library": {quoted(each.library)}, "fixed": {fixed}}}'
        )
    yield "\n  ]\n}\n"


def _summary(report: Readiness) -> dict[str, Any]:
    inventory, work = report.inventory, report.work
    site_keys = ("name", "gpu", "architecture", "rocm", "checked", "sources")
    return {
        "schema_version": SCHEMA_VERSION,
        "porter_version": __version__,
        "target": {key: getattr(report.site, key) for key in site_keys},
        "verdict": report.verdict.value,
        "summary": verdict_sentence(report),
        "source_files": report.source_files,
        "lines": report.lines,
        "unread": report.unread,
        "models": [_model(model, model in inventory.gpu_models) for model in inventory.models],
        "libraries": [_library(library) for library in inventory.libraries],
        "back_ends": [asdict(back_end) for back_end in report.back_ends],
        **{key: [*map(asdict, getattr(inventory, key))] for key in ("frameworks", "applications", "python", "clues")},
        "set_aside": [asdict(part) for part in parts_set_aside(inventory)],
        "work": {
            **{severity.value: work.counts[severity] for severity in Severity},
            "automatic_percent": work.automatic_percent,
            "units": work.units,
            "units_blocked": work.units_blocked,
            "causes": [_cause(cause) for cause in (*work.causes, *work.scripts)],
            "directories": [
                {"path": folder, **{each.value: counts[each] for each in Severity if each is not Severity.NOTE}}
                for folder, counts in work.folders.items()
            ],
        },
        "next_steps": list(next_steps(report)),
        "site_lines": site_lines(report),
    }


def _model(model: ModelUse, on_gpu: bool) -> dict[str, Any]:
    return {
        "name": model.name,
        "files": len(model.files),
        "on_gpu": on_gpu,
        "support": {language: status.support for language, status in model.support.items()},
        "evidence": asdict(model.evidence),
    }


def _library(library: LibraryUse) -> dict[str, Any]:
    return {
        "name": library.name,
        "pack": library.pack,
        "hip": library.hip or None,
        "roc": library.roc or None,
        "drop_in": library.is_drop_in,
        "calls_used": len(library.calls),
        "calls_covered": len(library.calls) - len(library.uncovered),
        "uncovered": library.uncovered,
        "evidence": asdict(library.evidence),
    }


def _cause(cause: Cause) -> dict[str, Any]:
    example = cause.example
    return {
        "rule": example.rule,
        "severity": cause.severity.value,
        "message": example.message,
        "subjects": cause.subjects,
        "places": cause.places,
        "files": cause.files,
        "units": cause.units,
        "evidence": {"path": example.path, "line": example.line},
    }
