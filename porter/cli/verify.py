"""`porter verify`."""

import sys
from typing import Annotated

import typer

from porter.cli.common import in_colour, over_a_tree
from porter.errors import PorterError
from porter.settings import Settings


@over_a_tree
def verify(
    paths: list[str],
    settings: Settings,
    compiler: Annotated[
        list[str] | None, typer.Option("--compiler", metavar="PROGRAM", help="Prefer this compiler for its language.")
    ] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="text or json.")] = "text",
    kernels: Annotated[bool, typer.Option(help="Report on kernels, which takes a second compilation.")] = True,
) -> None:
    """Compile the ported units with the compilers at hand. Exits with 1 unless all compile."""
    import json

    from porter.verify.summary import as_json, as_text
    from porter.verify.verifying import verify_tree

    if form not in ("text", "json"):
        raise PorterError(f"the format is '{form}', but must be text or json")
    verdict = verify_tree(paths, settings, compiler or [], _show_progress, kernels)
    print(json.dumps(as_json(verdict), indent=2) if form == "json" else as_text(verdict))
    raise typer.Exit(0 if verdict.passed else 1)


def _show_progress(done: int, total: int) -> None:
    if in_colour(sys.stderr):
        print("\r\x1b[K" + f"Compiled {done:,} of {total:,}" * (done < total), end="", file=sys.stderr, flush=True)
