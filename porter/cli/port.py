"""`porter diff`, `apply`, `accept` and `undo`."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from porter.cli.common import analyse_with_progress, in_colour, over_a_tree, settings_for_a_copy, with_settings
from porter.engine.plan import Refusal, plan
from porter.errors import PorterError
from porter.ir.findings import Finding, Severity
from porter.output.text import counted, one_line, printable
from porter.paths import RECORD, common_folder, lies_in, top_of_project
from porter.settings import Settings

_MANUAL_FINDINGS_SHOWN = 20
_EVERY_LINE = 0


@over_a_tree
def diff(paths: list[str], settings: Settings) -> None:
    """Show the port as an annotated patch, for `git apply` or `patch -p1`."""
    from porter.output.diff import file_diff, notes

    analysis = analyse_with_progress(paths, settings)
    # Neither tool takes a path that climbs out of the working directory.
    support = (os.path.dirname(path) or "." for file in analysis.files for path, _ in file.support)
    top = common_folder([analysis.project.records.home, *support])
    base = "." if lies_in(top, ".") else top
    write = _write_in_colour if in_colour(sys.stdout) else sys.stdout.buffer.write
    patched: set[str] = set()
    refused = []
    # Users come to read their own files, and a support file is long.
    for step in plan(analysis, support_first=False):
        if isinstance(step, Refusal):
            refused.append(step)
            continue
        if not patched and base != ".":
            write(printable(f"# Apply this patch in {base}").encode() + b"\n")
        patched.add(step.path)
        write(file_diff(step, base))
    remaining = notes(each for file in analysis.files if file.path not in patched for each in file.findings)
    # Comments alone are not a patch.
    (write if patched else sys.stderr.buffer.write)(remaining)
    _name_refused(refused)
    raise typer.Exit(2 if refused else 0)


def _write_in_colour(patch: bytes) -> None:
    from rich.color import ColorSystem
    from rich.style import Style

    styles = {"---": "bold", "+++": "bold", "@": "cyan", "+": "green", "-": "red", "#": "yellow"}
    for line in patch.decode(errors="replace").split("\n")[:-1]:
        style = Style.parse(styles.get(line[:3]) or styles.get(line[:1], "none"))
        print(style.render(printable(line.rstrip("\r").expandtabs()), color_system=ColorSystem.STANDARD))


@over_a_tree
def apply(
    paths: list[str],
    settings: Settings,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="DIR", help="Write a ported copy here instead.")
    ] = None,
) -> None:
    """Port the files in place. Exits with 1 if manual work remains."""
    from porter.output import copying, patching, writer

    root = common_folder(paths)
    if output:
        analysis = analyse_with_progress(paths, settings_for_a_copy(settings, root, output))
        outcome = copying.write_copy(paths, root, plan(analysis), output)
    else:
        outcome = patching.Outcome([], [])
        with writer.exclusive(root):
            for journal in patching.finish_interrupted(root, outcome):
                notice = f"porter: {journal.path} is unfinished, but not from a run here, so it is not carried out"
                print(printable(notice), file=sys.stderr)
            analysis = analyse_with_progress(paths, settings)
            patching.patch(root, plan(analysis), outcome)

    findings = analysis.findings
    ported = [path for path in outcome.written if os.path.basename(path) != RECORD]
    if not outcome.written:
        print("Nothing was changed.")
    elif not ported:
        print(f"{RECORD} now has these settings. No other file had to change.")
    else:
        after = f" into {printable(output)}." if output else ". `porter undo` takes that back."
        print(f"Ported {counted(len(ported), 'file')}{after}")
        existing = analysis.project.tree.files.keys() | analysis.project.records.all.keys()
        existing |= {file.path for file in analysis.files if file.fingerprint is not None}
        if not output and (new := [path for path in outcome.written if path not in existing]):
            _name_new_files(new)
    manual = _show_work_left(findings)
    _name_refused(outcome.refused)
    raise typer.Exit(2 if outcome.refused else int(manual))


def _name_new_files(paths: list[str]) -> None:
    from porter.git import run_git

    print(printable(f"New, and to be committed with the port: {', '.join(paths)}"))
    top = top_of_project(os.path.dirname(paths[0]) or ".")
    if os.path.exists(os.path.join(top, ".git")):
        ignored = run_git(["check-ignore", "--", *(os.path.relpath(path, top) for path in paths)], top).output
        if ignored:
            print(printable(f"git ignores {', '.join(os.fsdecode(ignored).splitlines())}, so use `git add --force`."))


def _show_work_left(findings: list[Finding]) -> bool:
    """Says whether any of it is manual."""
    manual = [finding for finding in findings if finding.severity is Severity.MANUAL]
    review = [finding for finding in findings if finding.severity is Severity.REVIEW]
    for group, heading in ((review, "to review"), (manual, "to port by hand")):
        if group:
            print(f"\n{counted(len(group), 'place')} {heading} (lines as they were before this run):")
            print(*map(one_line, group[:_MANUAL_FINDINGS_SHOWN]), sep="\n")
        if len(group) > _MANUAL_FINDINGS_SHOWN:
            print(f"... and {len(group) - _MANUAL_FINDINGS_SHOWN:,} more; `porter scan --details` lists them")
    return bool(manual)


@with_settings
def accept(
    settings: Settings,
    places: Annotated[list[str], typer.Argument(metavar="PATH[:LINE]...", help="Lines, files or folders.")],
) -> None:
    """Settle the `review` findings at these places, until their lines change. --select narrows it to some rules."""
    from porter.engine.recording import accepting
    from porter.output import patching, writer

    lines_by_path: dict[str, set[int]] = {}
    for place in places:
        parts = None if os.path.exists(place) else re.fullmatch(r"(.+?):(\d+)(?::\d+)?:?", place)
        lines_by_path.setdefault(parts[1] if parts else place, set()).add(int(parts[2]) if parts else _EVERY_LINE)

    def is_chosen(finding: Finding) -> bool:
        named = (lines for path, lines in lines_by_path.items() if lies_in(finding.path, path))
        return finding.severity is Severity.REVIEW and any({finding.line, _EVERY_LINE} & lines for lines in named)

    paths = list(lines_by_path)
    root, outcome = common_folder(paths), patching.Outcome([], [])
    with writer.exclusive(root):
        analysis = analyse_with_progress(paths, settings)
        chosen = list(filter(is_chosen, analysis.findings))
        if unported := next((finding for finding in chosen if finding.edits), None):
            raise PorterError(f"{unported.path}:{unported.line}: this is not ported yet; run `porter apply` first")
        patching.patch(root, accepting(analysis, is_chosen), outcome)
    _name_refused(outcome.refused)
    if not outcome.refused:
        print(f"Accepted {counted(len(chosen), 'finding')}." if chosen else "There is nothing to review there.")
    raise typer.Exit(2 if outcome.refused else int(not chosen))


def undo(
    path: Annotated[str, typer.Argument(metavar="[PATH]", help="The tree, or a part of it.")] = ".",
    trust_journal: Annotated[
        bool, typer.Option("--trust-journal", help="Use a journal that came with the tree.")
    ] = False,
) -> None:
    """Take back the last `apply`. A file edited since is left alone, and the exit status is 1."""
    from porter.output import undoing, writer

    if not os.path.exists(path):
        raise PorterError(f"{path}: no such file or folder")
    journal = undoing.last_journal(path)
    if journal is None:
        print("Nothing to undo.")
        return
    if not trust_journal and undoing.came_with_the_tree(journal):
        print("It would replace or remove:", *map(printable, journal.paths()), sep="\n  ")
        raise PorterError(f"{journal.path} came with the tree; once you have looked into it, --trust-journal uses it")
    is_own = journal.was_written_here
    with writer.exclusive(journal.root):
        outcome = undoing.undo(journal, path)
    restored = [each for each in outcome.written if os.path.basename(each) != RECORD] or outcome.written
    print(f"Restored {counted(len(restored), 'file')}.")
    if not is_own and outcome.written:
        print(printable(f"{journal.path} was copied here, or an older porter wrote it. It has put back:"))
        print(*(f"  {printable(each)}" for each in outcome.written), sep="\n")
    _name_refused(outcome.refused)
    if outcome.refused and os.path.exists(journal.path):
        print(printable(f"The originals stay in {os.path.dirname(journal.path)}."), file=sys.stderr)
    raise typer.Exit(int(bool(outcome.refused)))


def _name_refused(refused: Iterable[Refusal]) -> None:
    for path, cause in refused:
        print(printable(f"porter: {path} was left as it is: {cause}"), file=sys.stderr)
