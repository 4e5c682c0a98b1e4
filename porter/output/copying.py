"""`apply --output`: a ported copy, with the original left as it is."""

import filecmp
import os
import shutil
from collections.abc import Iterable, Iterator

from porter.discovery import is_generated_folder
from porter.engine.plan import Change, Refusal
from porter.errors import PorterError
from porter.output import writer
from porter.output.bounds import Bounds
from porter.output.patching import Outcome
from porter.paths import lies_in, spelled

_DIFFERS = "it exists and differs from the port; remove it to have it written"


def write_copy(paths: list[str], root: str, planned: Iterable[Change | Refusal], output: str) -> Outcome:
    """Nothing in `output` is overwritten, so hand edits there survive a second run."""
    outcome = Outcome([], [])
    handled = set()
    bounds = Bounds(output)

    def place(original: str | None, copy: str, ported: bytes | None) -> bool:
        if cause := bounds.objection_to(copy):
            outcome.refused.append(Refusal(copy, cause))
        return not cause and _place(original, copy, ported, root, outcome)

    def counterpart(path: str) -> str:
        return spelled(os.path.join(output, os.path.relpath(path, root)))

    for step in planned:
        handled.add(step.path)
        if isinstance(step, Refusal):
            outcome.refused.append(step)
        elif not lies_in(step.path, root):
            outcome.refused.append(Refusal(step.path, "it lies above the folder that is being copied"))
        elif place(None if step.is_new else step.path, counterpart(step.path), step.after):
            outcome.written.append(counterpart(step.path))
    for original in _everything_in(paths, output):
        if original not in handled:
            place(original, counterpart(original), None)
    return outcome


def check_output_folder(output: str, root: str) -> None:
    if lies_in(os.path.realpath(root), os.path.realpath(output)):
        raise PorterError(f"{output}: the copy cannot go to a folder that holds the original")
    if os.path.exists(output) and not os.path.isdir(output):
        raise PorterError(f"{output}: not a folder")


def _place(original: str | None, copy: str, ported: bytes | None, root: str, outcome: Outcome) -> bool:
    try:
        os.makedirs(os.path.dirname(copy) or ".", exist_ok=True)
        if original and (os.path.islink(original) or os.path.isdir(original)):
            if not os.path.lexists(copy):
                os.symlink(_target_in_copy(original, root), copy) if os.path.islink(original) else os.mkdir(copy)
        elif not os.path.lexists(copy):
            _write(original, copy, ported)
            return True
        elif not (
            filecmp.cmp(original, copy, False) if original and ported is None else writer.content_of(copy) == ported
        ):
            outcome.refused.append(Refusal(copy, _DIFFERS))
    except OSError as error:
        outcome.refused.append(Refusal(copy, error.strerror or str(error)))
    return False


def _target_in_copy(link: str, root: str) -> str:
    """A link into the tree leads to the copy's file, and one out of it to where it led."""
    written, target, top = os.readlink(link), os.path.realpath(link), os.path.realpath(root)
    if not lies_in(target, top):
        return written if os.path.isabs(written) else target
    folder = os.path.dirname(link)
    goes_by_the_outside = os.path.isabs(written) or written.count("../") > os.path.relpath(link, root).count("/")
    return os.path.relpath(target, os.path.realpath(folder)) if goes_by_the_outside else written


def _write(original: str | None, copy: str, ported: bytes | None) -> None:
    with writer.replacing(copy, original) as file:
        if ported is not None:
            file.write(ported)
        elif original:
            with open(original, "rb") as source:
                shutil.copyfileobj(source, file)


def _everything_in(paths: list[str], output: str) -> Iterator[str]:
    """Ignored files too, since a build may need them; but no build trees or version control."""
    for path in paths:
        if not os.path.isdir(path):
            yield spelled(path)
        for folder, children, files in os.walk(path):
            children[:] = [
                child
                for child in children
                if not (is_generated_folder(full := os.path.join(folder, child)) or lies_in(full, output))
            ]
            entries = (spelled(os.path.join(folder, name)) for name in (*children, *files) if name != ".git")
            yield from (each for each in entries if os.path.isfile(each) or os.path.isdir(each) or os.path.islink(each))
