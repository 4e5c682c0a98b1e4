"""`porter trace` and `porter compare`."""

import os
import sys
from collections import Counter
from typing import Annotated

import typer

from porter.cli.common import analyse_with_progress, over_a_tree, settings_for_a_copy
from porter.cli.report_file import check_report_file, write_report_file
from porter.errors import PorterError
from porter.output.text import counted, printable
from porter.paths import common_folder
from porter.settings import Settings

_GAPS_SHOWN = 20
_BY_SUFFIX = {".json": "json", ".html": "html"}
_START_OF_A_REPORT = (
    rb"(?s)(?:<!doctype html>.*?<title>)?The runs (?:agree|first differ|differ)"
    rb'|\{\s*"schema_version": \d+,\s*"agree"'
)


@over_a_tree
def trace(
    paths: list[str],
    settings: Settings,
    output: Annotated[str, typer.Option("--output", "-o", metavar="DIR", help="Write the copy here.")],
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="PATTERN", help="Trace only the launches in these files.")
    ] = None,
) -> None:
    """Write a copy of the tree that records what each kernel and region computes, for `porter compare`."""
    from porter.trace.copying import write_instrumented
    from porter.trace.instrument.tree import instrument

    if not output:
        raise PorterError("--output must name the folder for the copy")
    root = common_folder(paths)
    settings = settings_for_a_copy(settings, root, output)
    instrumented = instrument(analyse_with_progress(paths, settings), only or [])
    for path, line, message in instrumented.gaps[:_GAPS_SHOWN]:
        print(printable(f"{path}:{line}: {message}"))
    if len(instrumented.gaps) > _GAPS_SHOWN:
        print(f"... and {len(instrumented.gaps) - _GAPS_SHOWN:,} more")
    if not instrumented.sites:
        raise PorterError("there is no kernel, region or library call to trace")
    outcome = write_instrumented(paths, root, instrumented.files, output)
    for path, cause in outcome.refused:
        print(printable(f"porter: {path} was left as it is: {cause}"), file=sys.stderr)
    if outcome.refused:
        raise typer.Exit(2)
    kinds = Counter(site.kind.value for site in instrumented.sites)
    counts = ", ".join(counted(count, kind) for kind, count in sorted(kinds.items()))
    print(f"The copy in {printable(output)} traces {counts}.")
    print("Build and run it as usual, with PORTER_TRACE set to a folder. Then: porter compare REFERENCE PORT")


def compare(
    reference: Annotated[str, typer.Argument(metavar="REFERENCE", help="The trace of the original.")],
    port: Annotated[str, typer.Argument(metavar="PORT", help="The trace of the port.")],
    second_reference: Annotated[
        str | None,
        typer.Option(
            "--second-reference", metavar="TRACE", help="Another run of the original: what varies is allowed."
        ),
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option("--tolerance", metavar="X", min=0, help="Allow this relative difference everywhere.")
    ] = None,
    ignored: Annotated[
        list[str] | None, typer.Option("--ignore-variable", metavar="PATTERN", help="Do not compare these variables.")
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help="text, json or html; by default as --output ends.")
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the report here.")] = None,
) -> None:
    """Name the first launch whose results differ between two traces. Exits with 1 if there is one."""
    import json

    from porter.trace.compare.html import as_html
    from porter.trace.compare.runs import compare_runs
    from porter.trace.compare.text import as_json, as_text
    from porter.trace.compare.values import Options

    form = form or _BY_SUFFIX.get(os.path.splitext(output or "")[1].lower(), "text")
    if output:
        check_report_file(output, _START_OF_A_REPORT)
    if form not in ("text", "json", "html"):
        raise PorterError(f"the format is '{form}', but must be text, json or html")
    comparison = compare_runs(reference, port, second_reference, Options(tolerance, tuple(ignored or ())))
    if form == "json":
        report = json.dumps(as_json(comparison), indent=2)
    else:
        report = "\n".join(as_html(comparison) if form == "html" else as_text(comparison))
    if output:
        write_report_file(output, [f"{report}\n".encode()])
    else:
        print(report)
    raise typer.Exit(1 if comparison.first else 0)
