"""`porter explain`."""

import os
from typing import Annotated

import typer

from porter.cli.common import with_settings
from porter.packs.loader import packs_for
from porter.paths import RECORD, home_of_port
from porter.project.records import following, read_record
from porter.settings import Settings
from porter.sites.profiles import load_profile


@with_settings
def explain(
    settings: Settings,
    subject: Annotated[
        str, typer.Argument(metavar="[RULE|NAME]", help="A rule, an API name, a header, a library or a pack.")
    ] = "",
) -> None:
    """Say why a rule exists, or what becomes of an API name. With no argument, list the rules."""
    from porter.report.explanations import explanation

    record = os.path.join(home_of_port("."), RECORD)
    settings = following(settings, [read_record(record)] if os.path.isfile(record) else [])
    packs = packs_for(settings)
    print(*explanation(subject, packs, settings.rocm or load_profile(settings).rocm), sep="\n")
