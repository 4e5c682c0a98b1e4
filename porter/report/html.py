"""The report as one page that needs nothing else: no network, and no other file."""

import base64
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from porter.engine.plan import Change, plan
from porter.ir.findings import Severity
from porter.output.diff import file_diff
from porter.output.text import counted, printable
from porter.report.readiness import Readiness
from porter.report.sections import Section, folder_label, heading, provenance, sections
from porter.report.wording import verdict_sentence

_MOST_BARS = 12
_ROWS_UNFOLDED = 8
_MOST_DIFF_BYTES = 16 << 20
_BAR_PARTS = {Severity.MANUAL: "by hand", Severity.REVIEW: "to review", Severity.AUTOMATIC: "automatic"}


def render(report: Readiness) -> Iterator[str]:
    style, script = ((files(__package__) / name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    verdict = report.verdict.value
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{_text(heading(report))}</title>\n<style>{style}</style></head>\n<body><main>\n"
        f'<h1>{_text(heading(report))}</h1>\n<p id="verdict" class="{verdict}"><b>{verdict}</b> '
        f"<span>{_text(verdict_sentence(report))}</span></p>\n"
    )
    for section in sections(report):
        yield f"<section><h2>{_text(section.title)}</h2>\n"
        yield from _chart(report, section) if section.is_charted else _section(section)
        yield "</section>\n"
    if report.findings:
        yield from _findings(report)
    yield f"<footer>{_text(provenance(report))}</footer></main>\n<script>{script}</script></body></html>\n"


def _text(text: str) -> str:
    return escape(printable(text))


def _with_code(text: str) -> str:
    parts = map(_text, text.split("`") if text.count("`") % 2 == 0 else [text])
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))


def _section(section: Section) -> Iterator[str]:
    shown = [index for index, title in enumerate(section.columns) if title]
    rows = [
        "<tr>"
        + "".join(
            f'<td class="{row._fields[index]}">{_with_code(row[index]) if index == 1 else _text(row[index])}</td>'
            for index in shown
        )
        + "</tr>\n"
        for row in section.rows
    ]
    if rows:
        yield f"<table>{''.join(rows[:_ROWS_UNFOLDED])}</table>\n"
    if rest := rows[_ROWS_UNFOLDED:]:
        yield f"<details><summary>{len(rest):,} more</summary><table>{''.join(rest)}</table></details>\n"
    if section.steps:
        yield "<ol>" + "".join(f"<li>{_with_code(step)}</li>" for step in section.steps) + "</ol>\n"
    if section.code:
        yield "<pre>" + "\n".join(map(_text, section.code)) + "</pre>\n"


def _chart(report: Readiness, section: Section) -> Iterator[str]:
    """Automatic changes outnumber the rest by far, so what is left for a person has a scale of its own."""
    folders = list(report.work.folders.items())
    bars = [(folder_label(folder, report), counts) for folder, counts in folders[:_MOST_BARS]]
    if rest := folders[_MOST_BARS:]:
        bars.append((counted(len(rest), "other folder"), sum((counts for _, counts in rest), Counter())))
    scales = ((Severity.MANUAL, Severity.REVIEW), (Severity.AUTOMATIC,))
    longest = [max(sum(counts[each] for each in scale) for _, counts in bars) or 1 for scale in scales]
    keys = ("".join(f'<i class="key {each.value}"></i>{_BAR_PARTS[each]} ' for each in scale) for scale in scales)
    headings = "".join(f"<th>{key}</th>" for key in keys)
    yield f'<p>{_text(section.lead)}</p><table id="chart"><tr><th></th>{headings}</tr>\n'
    for label, counts in bars:
        yield f'<tr><td class="label">{_text(label)}</td>'
        for scale, most in zip(scales, longest, strict=True):
            parts = [each for each in scale if counts[each]]
            yield "<td>" + "".join(
                f'<i class="bar {each.value}" style="width:{72 * counts[each] / most:.1f}%"></i>' for each in parts
            )
            yield " " + " + ".join(f"{counts[each]:,}" for each in parts) + "</td>"
        yield "</tr>\n"
    yield "</table>\n"


def _findings(report: Readiness) -> Iterator[str]:
    """The script lays these out a page at a time, since a browser chokes on 100,000 rows."""
    strings: dict[str, int] = {}
    rows = [
        [
            each.line,
            *(strings.setdefault(text, len(strings)) for text in (each.severity, each.rule, each.path, each.message)),
        ]
        for each in report.findings
    ]
    diffs, left_out = _diffs(report)
    data = {"strings": [printable(text) for text in strings], "findings": rows, "diffs": diffs}
    boxes = "".join(
        f'<label><input type="checkbox" value="{severity.value}" checked> {severity.value} ({number:,})</label>'
        for severity in reversed(Severity)
        if (number := report.work.counts[severity])
    )
    yield (
        f'<section><h2>Findings</h2><div id="filters">{boxes}'
        '<input type="search" id="search" placeholder="Path, rule or text" aria-label="Filter the findings"></div>\n'
        '<noscript>The findings and the diff need JavaScript.</noscript><p id="count" role="status"></p>\n'
        '<table id="findings"></table><button id="more" hidden>Show more</button></section>\n'
    )
    if diffs:
        rest = (
            f"<p>{counted(left_out, 'more file')} would not fit: see <code>porter diff</code>.</p>" if left_out else ""
        )
        yield f'<section><h2>The annotated diff</h2><div id="diffs"></div>{rest}</section>\n'
    # With every < escaped, no text can end the script element or open a comment in it.
    encoded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    yield f'<script type="application/json" id="data">{encoded}</script>\n'


def _diffs(report: Readiness) -> tuple[list[tuple[str, str]], int]:
    diffs, size, left_out = [], 0, 0
    root = report.analysis.project.root
    for step in plan(report.analysis):
        if size > _MOST_DIFF_BYTES:
            left_out += 1
        elif isinstance(step, Change):
            patch = file_diff(step, root if os.path.isabs(step.path) else ".").decode(errors="replace")
            size += len(patch)
            lines = (printable(line.rstrip("\r").expandtabs()) for line in patch.split("\n")[:-1])
            diffs.append((printable(step.path), "\n".join(lines)))
    return diffs, left_out
