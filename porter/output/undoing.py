"""Taking a port back, from its journal."""

import os
from collections.abc import Iterator

from porter.discovery.languages import language_by_name
from porter.discovery.walking import Listing
from porter.engine.changes import Refusal
from porter.git import run_git
from porter.ir.source import BYTE_EXACT, Language
from porter.output import writer
from porter.output.bounds import is_porters_own
from porter.output.journal import FOLDER, Entry, Journal, journals_in
from porter.output.patching import Outcome, swap
from porter.paths import RECORD, lies_in, project_folders, start_of
from porter.project.support.sections import porters_names_in

_EDITED = "it was edited after `porter apply`"
_USERS = (Language.C, Language.FORTRAN, Language.CMAKE, Language.MAKE)
_WHOLE_FILE = 128 << 20


def last_journal(path: str) -> Journal | None:
    """The newest journal that has a file at or below a path: by number within a folder, and by time between them."""
    roots = project_folders(path if os.path.isdir(path) else os.path.dirname(path) or ".")
    for folder, children, _ in os.walk(path):
        if FOLDER in children:
            roots.append(os.path.abspath(folder))
        children[:] = [child for child in children if child not in (FOLDER, ".git")]
    newest = (next(_concerning(path, root), None) for root in dict.fromkeys(roots))
    return max(filter(None, newest), key=lambda journal: journal.written_at, default=None)


def _concerning(path: str, root: str) -> Iterator[Journal]:
    return (each for each in reversed(journals_in(root)) if any(lies_in(file, path) for file in each.paths()))


def came_with_the_tree(journal: Journal) -> bool:
    """Whether someone else may have made it: it is another user's, or git tracks it."""
    if journal.was_written_here:
        return False
    is_tracked = bool(run_git(["ls-files", "--", f"{FOLDER}/{journal.name}"], journal.root).output)
    return is_tracked or os.lstat(journal.path).st_uid != os.getuid()


def undo(journal: Journal, within: str) -> Outcome:
    """The journal stays for as long as a file that it changed is not back as it was."""
    outcome = Outcome([], [])

    def revert(entry: Entry) -> bool:
        cause = swap(entry.path, entry.after, entry.before, outcome.written)
        if cause is not None:
            outcome.refused.append(Refusal(entry.path, cause or _EDITED))
        return cause is None

    if journal.unfinished:  # or a later `apply` would finish what the user has taken back
        journal = journal.finish()
    shared, all_back = [], True
    for entry in journal.entries():
        if entry.before is None or is_porters_own(entry.path):
            shared.append(entry)
        else:
            all_back &= revert(entry) if lies_in(entry.path, within) else writer.content_of(entry.path) == entry.before
    # Files that stay ported may need the support files, and the record says how they were ported.
    if not all_back:
        return outcome
    still_needed = [Refusal(each.path, f"{user} still needs it") for each in shared if (user := _remaining_user(each))]
    outcome.refused.extend(still_needed)
    kept = {refusal.path for refusal in still_needed}
    reverted = [revert(each) for each in shared if each.path not in kept and not (kept and each.path.endswith(RECORD))]
    if all(reverted):
        journal.discard()
    return outcome


def _remaining_user(support: Entry) -> str:
    """A file that would lose what it uses if a support file went back, such as one that was written since."""
    if support.path.endswith(RECORD) or writer.content_of(support.path) != support.after:
        return ""
    name = os.path.basename(support.path)
    before, after = (porters_names_in((text or b"").decode(BYTE_EXACT)) for text in (support.before, support.after))
    listing = Listing(lambda path: False)
    listing.walk(os.path.dirname(support.path) or ".")
    for path in sorted(listing.files):
        text = start_of(path, _WHOLE_FILE) if language_by_name(path) in _USERS and not is_porters_own(path) else b""
        if b"porter_" in text and _is_served_by(path, support.path):
            is_user = name.encode() in text or name.endswith(".f90")
            uses_lost_name = not (after - before).isdisjoint(porters_names_in(text.decode(BYTE_EXACT)))
            if is_user and (uses_lost_name or (support.before is None and name.encode() in text)):
                return path
    return ""


def _is_served_by(path: str, support: str) -> bool:
    """Whether no support file of the same name lies nearer."""
    nearer = (os.path.join(each, os.path.basename(support)) for each in project_folders(os.path.dirname(path) or "."))
    return next(filter(os.path.exists, nearer), None) in (os.path.abspath(support), None)
