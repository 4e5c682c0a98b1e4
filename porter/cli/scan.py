"""`porter scan`."""

import os
import shutil
import sys
from collections.abc import Iterator
from enum import Enum
from typing import Annotated

import typer

from porter.cli.common import analyse_with_progress, in_colour, over_a_tree
from porter.cli.report_file import check_report_file, write_report_file
from porter.ir.findings import Severity
from porter.report.readiness import Readiness, assess
from porter.settings import Settings


class Format(str, Enum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    SARIF = "sarif"


_BY_SUFFIX = {".json": Format.JSON, ".md": Format.MARKDOWN, ".html": Format.HTML, ".sarif": Format.SARIF}
_HEADING = rb"\([^()]*gfx\w+,\s+ROCm\s+[\d.]+\)"
_START_OF_A_REPORT = (
    rb"[^\n]*(?:\n[^\n]+){0,4}?" + _HEADING + rb"\s+\**Verdict: "
    rb"|(?s:<!doctype html>.{0,1000}?<title>[^<]*)" + _HEADING + rb'|\{\s*"schema_version": \d+,\s*"porter_version"'
    rb'|\{\s*"\$schema"[^\[]*\[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "porter"'
)


@over_a_tree
def scan(
    paths: list[str],
    settings: Settings,
    form: Annotated[
        Format | None, typer.Option("--format", help="By default text, or what the suffix of --output stands for.")
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report here.")] = None,
    details: Annotated[bool, typer.Option("--details", help="Show every cause, folder and finding.")] = False,
    fail_on: Annotated[
        Severity | None, typer.Option("--fail-on", help="Exit with 1 on a finding of this severity or a higher one.")
    ] = None,
) -> None:
    """Report what stands between a code and an AMD machine, and what to do first."""
    if output:
        check_report_file(output, _START_OF_A_REPORT)
    report = assess(analyse_with_progress(paths, settings), paths)
    form = form or _BY_SUFFIX.get(os.path.splitext(output or "")[1].lower(), Format.TEXT)
    parts = _rendered(report, form, details, to_file=bool(output))
    if output:
        write_report_file(output, map(str.encode, parts))
    else:
        sys.stdout.buffer.writelines(map(str.encode, parts))
    if fail_on and any(number and severity.reaches(fail_on) for severity, number in report.work.counts.items()):
        raise typer.Exit(1)


def _rendered(report: Readiness, form: Format, details: bool, to_file: bool) -> Iterator[str]:
    from porter.report import json_report, markdown, sarif, terminal

    if form is Format.HTML:
        from porter.report import html  # it brings the diff and hashing with it

        return html.render(report)
    if form is Format.TEXT:
        width = terminal.WIDTH if to_file else terminal.screen_width()
        on_screen = not to_file and sys.stdout.isatty()
        height = shutil.get_terminal_size().lines if on_screen else 0
        return terminal.render(report, details, on_screen and in_colour(sys.stdout), height, width)
    if form is Format.MARKDOWN:
        return markdown.render(report, details)
    return json_report.render(report) if form is Format.JSON else sarif.render(report)
