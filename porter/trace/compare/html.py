"""A comparison as one page, with a plot of how the differences grow. It has no script, and loads nothing."""

import math
from collections.abc import Iterator
from html import escape

from porter.output.text import printable
from porter.trace.compare.results import Comparison, Observation
from porter.trace.compare.text import details, remarks, statistics, verdict

_COLOURS = ("#c2410c", "#2b7bb9", "#1a7f45", "#a855f7", "#d9a406", "#64748b")
_WIDTH, _HEIGHT, _LEFT, _MARGIN = 900, 360, 60, 36
_LOWEST_POWER, _HIGHEST_POWER = -18, 1  # no difference at all is drawn at the lowest
_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 60rem; margin: 0 auto; padding: 1.5rem; font: 15px/1.45 system-ui, sans-serif; }
body { overflow-wrap: anywhere; }
h1 { font-size: 1.45rem; } h2 { margin-top: 1.6rem; font-size: 1.1rem; }
td, th { padding: .1rem .8rem; text-align: right; font-variant-numeric: tabular-nums; }
td:first-child, th:first-child { padding-left: 0; text-align: left; }
svg { width: 100%; font-size: 12px; } svg text { fill: currentColor; } svg line { stroke: #8884; }
svg polyline { fill: none; stroke-width: 1.5; } #legend { padding: 0; list-style: none; }
"""

Series = tuple[str, list[Observation]]


def as_html(comparison: Comparison) -> Iterator[str]:
    title = "The runs differ" if comparison.first else "The runs agree"
    yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
    yield f"<title>{title}</title><style>{_STYLE}</style></head>\n<body><h1>{title}</h1>"
    yield f'<p id="verdict"><b>{_text(verdict(comparison))}</b></p>'
    yield from (f"<p>{_text(line)}</p>" for line in details(comparison))
    first = comparison.first
    if first and first.observation:
        yield f"<table><tr><th>{_text(first.variable)}</th><th>reference</th><th>port</th></tr>"
        yield from ("<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format(*row) for row in statistics(first.observation))
        yield "</table>"
    if first:
        yield from _listed(
            "porter's findings nearby",
            [f"{each.path}:{each.line}: {each.rule} {each.message}" for each in remarks(first)],
        )
    if comparison.observations:
        yield "<h2>Relative difference over the run</h2>"
        yield from _plot(_series(comparison), comparison)
    yield from _listed("Notes", list(comparison.notes))
    yield "</body></html>"


def _text(text: str) -> str:
    return escape(printable(text))


def _listed(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield f"<h2>{title}</h2><ul>{''.join(f'<li>{_text(item)}</li>' for item in items)}</ul>"


def _series(comparison: Comparison) -> list[Series]:
    """The variable that differs first, then those that follow it soonest or differ most."""
    found: dict[str, list[Observation]] = {}
    for each in comparison.observations:
        found.setdefault(f"{each.variable} at {each.port.site.place}", []).append(each)
    first = comparison.first.observation if comparison.first else None

    def order(series: Series) -> tuple[bool, float, float]:
        observations = series[1]
        beyond = min((each.position for each in observations if each.is_beyond_tolerance), default=math.inf)
        return not any(each is first for each in observations), beyond, -max(each.size for each in observations)

    ordered = sorted(found.items(), key=order)[: len(_COLOURS)]
    return [series for series in ordered if any(each.size for each in series[1])] or ordered[:1]


def _plot(series: list[Series], comparison: Comparison) -> Iterator[str]:
    last = max(each.position for each in comparison.observations) or 1

    def x_of(position: float) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - _MARGIN) * position / last, 1)

    def y_of(size: float) -> float:
        power = min(max(math.log10(size), _LOWEST_POWER), _HIGHEST_POWER) if size else _LOWEST_POWER
        return round((_HEIGHT - _MARGIN) * (_HIGHEST_POWER - power) / (_HIGHEST_POWER - _LOWEST_POWER), 1)

    yield f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The relative difference of each variable">'
    for power in range(_LOWEST_POWER, _HIGHEST_POWER, 3):
        y, label = y_of(10.0**power), f"1e{power}" if power > _LOWEST_POWER else "none"
        yield f'<line x1="{_LEFT}" x2="{x_of(last)}" y1="{y}" y2="{y}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{label}</text>'
    for position in sorted({round(last * fifth / 5) for fifth in range(6)}):
        yield f'<text x="{x_of(position)}" y="{_HEIGHT - _MARGIN + 18}" text-anchor="middle">{position:,}</text>'
    yield f'<text x="{x_of(last / 2)}" y="{_HEIGHT - 2}" text-anchor="middle">launches and transfers</text>'
    for (_, observations), colour in reversed(list(zip(series, _COLOURS, strict=False))):
        # One point for each column of the plot is enough, however long the run.
        columns = {round(x_of(each.position)): each for each in sorted(observations, key=lambda each: each.size)}
        shown = [columns[column] for column in sorted(columns)]
        points = " ".join(f"{x_of(each.position)},{y_of(each.size)}" for each in shown)
        yield f'<polyline stroke="{colour}" points="{points}"/>'
        for each in shown:
            tip = f"step {each.reference.step:,}: {each.size:.1e}, tolerance {each.tolerance:.1e}"
            fill = colour if each.is_beyond_tolerance else "Canvas"
            centre = f'cx="{x_of(each.position)}" cy="{y_of(each.size)}"'
            yield f'<circle {centre} r="3" stroke="{colour}" fill="{fill}"><title>{tip}</title></circle>'
    yield '</svg><p>A filled point is beyond its tolerance.</p><ul id="legend">'
    for (name, _), colour in zip(series, _COLOURS, strict=False):
        yield f'<li><span style="color: {colour}">&#9679;</span> {_text(name)}</li>'
    yield "</ul>"
