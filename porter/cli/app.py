"""The commands, put together."""

from typing import Annotated

import typer

from porter import __version__
from porter.cli import explain, port, scan, trace, verify
from porter.cli.help import FittedCommand

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=FittedCommand)(scan.scan)
app.command(cls=FittedCommand)(port.diff)
app.command(cls=FittedCommand)(port.apply)
app.command(cls=FittedCommand)(port.accept)
app.command(cls=FittedCommand)(port.undo)
app.command(cls=FittedCommand)(verify.verify)
app.command(cls=FittedCommand)(trace.trace)
app.command(cls=FittedCommand)(trace.compare)
app.command(cls=FittedCommand)(explain.explain)


@app.command()
def check() -> None:
    """Warn of CUDA-only code in the given files: the pre-commit hook."""
    # Only listed here: porter.__main__ hands `check` to the hook before typer is imported.


def _show_version(asked: bool) -> None:
    if asked:
        print(f"porter {__version__}")
        raise typer.Exit


@app.callback()
def porter(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Port CUDA and OpenACC codes to AMD GPUs. A port is right, or porter says at which line it is not."""


def run_app(arguments: list[str]) -> None:
    typer.main.get_command(app).main(arguments, "porter")
