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
    build: Annotated[
        str, typer.Option("--build", metavar="COMMAND", help="Run the project's own build, such as 'make -j8'.")
    ] = "",
    define: Annotated[
        list[str] | None, typer.Option("-D", "--define", metavar="NAME[=VALUE]", help="Define a macro for every unit.")
    ] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="text or json.")] = "text",
    kernels: Annotated[bool, typer.Option(help="Report on kernels, which takes a second compilation.")] = True,
) -> None:
    """Compile the ported units with the compilers at hand, or run the build. Exits with 1 if that fails."""
    import json

    from porter.verify.summary import as_json, as_text
    from porter.verify.verifying import verify_tree

    if form not in ("text", "json"):
        raise PorterError(f"the format is '{form}', but must be text or json")
    if build:
        if compiler or define:
            raise PorterError("--build chooses its own compilers and macros: put them in the command")
        raise typer.Exit(_verify_build(build, paths, settings, form))
    verdict = verify_tree(paths, settings, compiler or [], _show_progress, kernels, define or [])
    print(json.dumps(as_json(verdict), indent=2) if form == "json" else as_text(verdict))
    raise typer.Exit(0 if verdict.passed else 1)


def _verify_build(command: str, paths: list[str], settings: Settings, form: str) -> int:
    import json

    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from porter.output.text import printable
    from porter.verify.own_build import as_json, as_text, verify_build

    columns = (SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not in_colour(sys.stderr)) as display:
        task = display.add_task(printable(command), total=None)

        def show(line: str) -> None:
            display.update(task, description=printable(line[: console.width - 12]))

        outcome = verify_build(command, paths, settings, show)
    print(json.dumps(as_json(outcome), indent=2) if form == "json" else as_text(outcome))
    return 0 if outcome.passed else 1


def _show_progress(done: int, total: int) -> None:
    if in_colour(sys.stderr):
        count = f"Compiled {done:,} of {total:,}" if done < total else ""
        print(f"\r\x1b[K{count}", end="", file=sys.stderr, flush=True)
