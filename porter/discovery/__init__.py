"""Finds the files to analyse, and tells their languages."""

import os
from typing import NamedTuple

from porter.discovery.gpu_words import Sighting, gpu_code_in
from porter.discovery.ignores import exclusion
from porter.discovery.languages import language_of, own_suffixes_in, source_language
from porter.discovery.unknown_files import may_be_source, named_by_others
from porter.discovery.walking import Listing, is_generated_folder
from porter.errors import PorterError
from porter.ir.source import Language
from porter.paths import RECORD, common_folder, lies_in, spelled, top_of_project
from porter.settings import Settings

__all__ = ["Tree", "discover", "is_generated_folder", "language_of"]


class Tree(NamedTuple):
    root: str  # the folder that holds all that was asked for
    files: dict[str, Language]
    whole: bool  # False if single files were named, so that their neighbours are not in `files`
    unknown: list[str]  # the files of no known language
    unknown_with_gpu_code: list[Sighting]
    listing: Listing
    links: dict[str, list[str]]  # by file, the links in the project that lead to it
    around: list[str]  # the project's other files, if only a part of it was asked for


def discover(paths: list[str], settings: Settings, look_around: bool = True) -> Tree:
    """Without `look_around`, the rest of the project is not listed, which would take the hook too long."""
    for path in paths:
        if not os.path.exists(path):
            raise PorterError(f"{path}: no such file or folder")
    root = common_folder(paths)
    listing = Listing(exclusion(settings.exclude, [settings.folder, ".", root]))
    named = []
    for path in paths:
        if os.path.isdir(path):
            listing.walk(path)
        elif os.path.isfile(path) and not listing.is_excluded(os.path.abspath(path)):
            # A link that is named is followed, and the file keeps one name however it is reached.
            named.append(spelled(os.path.realpath(path) if os.path.islink(path) else path))

    own_suffixes = own_suffixes_in(settings.suffixes)
    languages = {path: language_of(path, own_suffixes) for path in (*listing.files, *named)}
    surroundings = Listing(listing.is_excluded)
    top = top_of_project(root)
    is_marked = any(os.path.exists(os.path.join(top, name)) for name in (".git", RECORD))
    if look_around and is_marked and not any(lies_in(top, path) for path in paths):
        surroundings.walk(top)
    links = _links_by_target(surroundings.links or listing.links, top)
    for path in (path for path in links if path in languages and not languages[path]):
        languages[path] = next(filter(None, map(language_of, links[path])), None)

    files = {path: language for path, language in languages.items() if language}
    unknown = sorted(languages.keys() - files.keys())
    with_gpu_code = list(filter(None, (gpu_code_in(path) for path in unknown if os.path.basename(path) != RECORD)))
    files |= _named_sources(named, with_gpu_code)
    files |= named_by_others([path for path in unknown if path not in files], with_gpu_code, files)
    unknown = [path for path in unknown if path not in files]
    around = sorted(path for path in surroundings.files if path not in languages)
    is_whole = all(map(os.path.isdir, paths))
    return Tree(root, dict(sorted(files.items())), is_whole, unknown, with_gpu_code, listing, links, around)


def _links_by_target(links: list[str], top: str) -> dict[str, list[str]]:
    by_target: dict[str, list[str]] = {}
    for link in sorted(filter(os.path.isfile, links)):
        target = os.path.join(top, os.path.relpath(os.path.realpath(link), os.path.realpath(top)))
        by_target.setdefault(spelled(target), []).append(link)
    return by_target


def _named_sources(named: list[str], with_gpu_code: list[Sighting]) -> dict[str, Language]:
    """A file that the user names is read whatever its suffix, if it holds GPU code and can be a source."""
    return {
        each.path: source_language(each.path) for each in with_gpu_code if each.path in named and may_be_source(each)
    }
