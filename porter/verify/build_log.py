"""Cuts what a whole build printed into the failures of its steps."""

import os
import re
from collections.abc import Iterator
from functools import cache

from porter.paths import spelled
from porter.vendors.project import Project
from porter.verify.causes import Failure

_END_OF_STEP = re.compile(r"(?m)^(?:\S*make\S*: \*\*\* .*|FAILED: .*|\d+ .*errors? generated.*)\n")
_PLACE = re.compile(r"(?m)^(In file included from |\s+from |)([^\s:][^:\n]*)(?=:\d+[:,])")
_SIGN_OF_FAILURE = re.compile(r"(?i)error\b(?<!\] Error)(?<!-Werror)(?<!no-error)|undefined reference|cannot find -l")


def failures_in(output: str, project: Project) -> Iterator[Failure]:
    """Paths are spelled as the project's, though compilers give them from the folder that they ran in."""
    by_name: dict[str, list[str]] = {}
    for path in project.files:
        by_name.setdefault(os.path.basename(path), []).append(path)

    @cache
    def own(path: str) -> str:
        ending = "/" + os.path.normpath(path).rpartition("../")[2]
        matches = (each for each in by_name.get(os.path.basename(path), ()) if f"/{each}".endswith(ending))
        return spelled(path) if spelled(path) in project.files else min(matches, key=len, default=path)

    text = _PLACE.sub(lambda place: place[1] + own(place[2]), output)
    steps = [step for step in _END_OF_STEP.split(text) if _SIGN_OF_FAILURE.search(step)]
    for step in steps or [text]:
        first_error = _SIGN_OF_FAILURE.search(step)
        before = step[: first_error.start()] if first_error else ""
        # The unit is the file that the error's chain of includes starts in.
        chain = re.search(r"(?:^(?:In file included from |\s+from ).*\n)*.*\Z", before[-4000:], re.M)
        places = (place[2] for place in _PLACE.finditer(chain[0] if chain else ""))
        yield Failure(next((path for path in places if path in project.files), ""), step)
