"""A comparison as text, and as JSON."""

import math
from collections.abc import Iterator
from typing import Any

from porter.output.text import counted, printable
from porter.trace.compare.results import Comparison, Difference, Observation
from porter.trace.records import Event, Summary
from porter.trace.sites import Remark

_NOTES_SHOWN = 10
_FEW_ROUNDINGS = 100


def verdict(comparison: Comparison) -> str:
    first = comparison.first
    if not first:
        launches = "1 launch" if comparison.launches == 1 else f"{comparison.launches:,} launches"
        summaries = "1 summary" if comparison.summaries == 1 else f"{comparison.summaries:,} summaries"
        ranks = f" on {counted(comparison.ranks, 'rank')}" if comparison.ranks > 1 else ""
        largest = "None differs."
        if most := comparison.largest:
            largest = (
                f"The largest relative difference is {most.size:.1e}, in {most.variable} at {most.port.site.place}."
            )
        return f"The runs agree: {launches}{ranks}, {summaries} compared. {largest}"
    rank = f" on rank {first.rank}" if comparison.ranks > 1 else ""
    tree = "" if first.port else " of the reference"
    step = (first.reference or first.event).step
    return (
        f"The runs first differ at {first.site.place}{tree} ({first.site.title}), step {step:,}{rank}: {first.message}."
    )


def details(comparison: Comparison) -> Iterator[str]:
    first = comparison.first
    if not first:
        most = comparison.largest
        if most and most.size > _FEW_ROUNDINGS * most.expected.type.epsilon:
            yield "If that is too much for your results, --tolerance finds the first difference above a smaller bound."
        if not comparison.is_poisoned:
            yield "To find reads of memory that nothing has written, run the port again with PORTER_TRACE_FILL=poison."
        return
    if first.reference and first.port and first.reference.site.place != first.port.site.place:
        yield f"In the reference that is {first.reference.site.place}."
    if first.site.signature:
        yield f"That is in a template, here as: {first.site.signature}"
    if first.observation:
        allowed = first.observation.tolerance
        yield f"The difference is relative, and the tolerance is {allowed:.1e}." if allowed else "They must be equal."
    yield from first.hints


def remarks(first: Difference) -> list[Remark]:
    """The port's findings, or else those that porter made when it read the original."""
    return list(first.site.remarks or (first.reference.site.remarks if first.reference else ()))


def statistics(observation: Observation) -> list[tuple[str, str, str]]:
    """The name of each, and its value in the reference and in the port."""
    expected, found = _statistics(observation.expected), _statistics(observation.found)
    return [(name, f"{expected[name]:.12g}", f"{found[name]:.12g}") for name in expected]


def _statistics(summary: Summary) -> dict[str, float]:
    has_values = summary.elements > summary.not_finite
    if summary.elements == 1:
        return {"value": summary.sum if has_values else math.nan}
    return {
        "elements": summary.elements,
        "zeros": summary.zeros,
        "not finite": summary.not_finite,
        "sum": summary.sum,
        "norm": math.sqrt(abs(summary.squares)),
        "minimum": summary.least if has_values else math.nan,
        "maximum": summary.greatest if has_values else math.nan,
        "weighted by position": summary.weighted,
    }


def as_text(comparison: Comparison) -> Iterator[str]:
    yield from map(printable, _lines(comparison))


def _lines(comparison: Comparison) -> Iterator[str]:
    yield verdict(comparison)
    yield from details(comparison)
    first = comparison.first
    if first and first.observation:
        yield ""
        for name, expected, found in [
            (first.observation.expected.type.name, "reference", "port"),
            *statistics(first.observation),
        ]:
            yield f"  {name:<21}{expected:>20}{found:>20}"
    if first and remarks(first):
        yield from ("", "porter's findings nearby:")
        yield from (f"  {each.path}:{each.line}: {each.rule} {each.message}" for each in remarks(first))
    if comparison.notes:
        yield from ("", "Notes:")
        yield from (f"  {note}" for note in list(comparison.notes)[:_NOTES_SHOWN])
    if len(comparison.notes) > _NOTES_SHOWN:
        yield f"  ... and {len(comparison.notes) - _NOTES_SHOWN:,} more; --format json lists them"


def as_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "schema_version": 1,
        "agree": comparison.first is None,
        "first": _difference(comparison.first) if comparison.first else None,
        "ranks": comparison.ranks,
        "launches": comparison.launches,
        "summaries": comparison.summaries,
        "largest_tolerated": comparison.largest.size if comparison.largest else 0,
        "notes": list(comparison.notes),
    }


def _difference(first: Difference) -> dict[str, Any]:
    observation = first.observation
    return {
        "path": first.site.path,
        "line": first.site.line,
        "variable": first.variable or None,
        "step": (first.reference or first.event).step,
        "rank": first.rank,
        "cause": first.cause.value,
        "message": first.message,
        "size": observation.size if observation else None,
        "tolerance": observation.tolerance if observation else None,
        "reference": _side(first.reference, observation.expected if observation else None),
        "port": _side(first.port, observation.found if observation else None),
        "hints": list(first.hints),
        "findings": [each._asdict() for each in remarks(first)],
    }


def _side(event: Event | None, summary: Summary | None) -> dict[str, Any] | None:
    if not event:
        return None
    site = event.site
    values = (
        {name: each if math.isfinite(each) else None for name, each in _statistics(summary).items()}
        if summary
        else None
    )
    place = {"path": site.path, "line": site.line, "procedure": site.procedure, "step": event.step}
    return {**place, "kind": site.kind.value, "name": site.name, "values": values}
