"""What the typer commands share: their options, and running the analysis."""

import functools
import inspect
import os
import sys
import time
from collections.abc import Callable
from typing import Annotated, Any

import typer

from porter.cli.options import SHARED_OPTIONS, Option, settings_for
from porter.engine.analysis import Analysis, analyse
from porter.paths import lies_in
from porter.settings import Settings

_SECONDS_BEFORE_A_PROGRESS_BAR = 0.5
_PATHS = typer.Argument(metavar="[PATH]...", help="Files and folders; the working directory by default.")


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _option_parameter(option: Option) -> inspect.Parameter:
    kind: Any = list[str] if option.kind is tuple else option.kind
    details = typer.Option(option.flag, metavar=option.metavar or None, help=option.help, show_default=False)
    return _parameter(option.field, Annotated[kind | None, details])


def over_a_tree(command: Callable[..., None]) -> Callable[..., None]:
    """Gives `command(paths, settings, ...)` the PATH arguments and the shared options."""

    @functools.wraps(command)
    def run(paths: list[str] | None, **values: Any) -> None:
        paths = paths or ["."]
        settings = settings_for(paths, values)
        command(paths, settings, **values)

    own = list(inspect.signature(command).parameters.values())[2:]
    return _taking_shared_options(run, [_parameter("paths", Annotated[list[str] | None, _PATHS]), *own])


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives `command(settings, ...)` the shared options, as they hold at its `places` or else here."""

    @functools.wraps(command)
    def run(**values: Any) -> None:
        settings = settings_for([place.partition(":")[0] for place in values.get("places") or ["."]], values)
        command(settings, **values)

    return _taking_shared_options(run, list(inspect.signature(command).parameters.values())[1:])


def _taking_shared_options(run: Callable[..., None], own: list[inspect.Parameter]) -> Callable[..., None]:
    parameters = [
        *(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in own),
        *map(_option_parameter, SHARED_OPTIONS),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def settings_for_a_copy(settings: Settings, root: str, output: str) -> Settings:
    """The copy must stand on its own, and must not take in an earlier one."""
    from porter.output.copying import check_output_folder

    check_output_folder(output, root)
    inside = [os.path.join(os.path.abspath(output), "")] if lies_in(output, root) else []
    return settings._replace(self_contained=True, exclude=(*settings.exclude, *inside))


def in_colour(stream: Any) -> bool:
    return bool(stream.isatty()) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def analyse_with_progress(paths: list[str], settings: Settings) -> Analysis:
    if not in_colour(sys.stderr):
        return analyse(paths, settings)

    from rich.console import Console
    from rich.progress import Progress

    # No refreshing thread: workers are forked while the bar is up.
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("Analysing")
    next_refresh = time.monotonic() + _SECONDS_BEFORE_A_PROGRESS_BAR

    def show(done: int, total: int) -> None:
        nonlocal next_refresh
        if time.monotonic() >= next_refresh:
            next_refresh = time.monotonic() + 0.1
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)

    try:
        return analyse(paths, settings, show)
    finally:
        if bar.live.is_started:
            bar.stop()
