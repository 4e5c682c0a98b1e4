"""Tells code written for 32-lane warps from code whose authors have already met wavefronts."""

import os
import re
from collections.abc import Iterator
from enum import Enum
from itertools import filterfalse

from porter.frontends.c.unit import CUnit
from porter.vendors import branches as vendor_branches
from porter.vendors.names import is_gpu_source
from porter.vendors.origin import hand_written_headers
from porter.vendors.project import Project

from ._names import INTRINSICS, MASKED, PORTED

_WAVEFRONT_WORDS = frozenset(
    "__AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __builtin_amdgcn_wavefrontsize __ballot64 "
    "HIP_ENABLE_WARP_SYNC_BUILTINS".split()
)
_LANE_WORDS = r"warp|wave| 0xf{16}|_sync |__ballot|__activemask"
_SIXTY_FOUR_LANES = (
    r"(?i:wa(?:rp|ve|vefront)_?(?:size|width))\w*[\s=({]+64\b"
    r"|(?i:mask)\w*[\s=({]+0[xX][fF]{16}"
    r"|_sync\s*\(\s*(?:0[xX][0-9a-fA-F]{9}|[~-]\w+[lL][lL])"
    r"|(?:uint64_t|long)\s+\w+\s*=\s*__(?:ballot|activemask)"
    r"|__(?:popcll|ffsll)\s*\(\s*__(?:ballot|activemask)"
)


class _Evidence(Enum):
    NONE = 0
    WARPS = 1
    WAVEFRONTS = 2


def assumes_warps(unit: CUnit, project: Project) -> bool:
    """Whether a file's lane arithmetic is CUDA's. Files that are compiled together must get the same answer."""
    return unit.derived(_assumes_warps, project)


def _assumes_warps(unit: CUnit, project: Project) -> bool:
    if not unit.words.isdisjoint(PORTED):
        return True
    paths = project.index.compiled_with(unit.path)
    knows_hip = unit.suffix == ".hip" or any(
        header.startswith(("hip/", "hipcub/")) for header in hand_written_headers(project, paths)
    )
    if not knows_hip:
        return _evidence_in(unit, knows_hip) != _Evidence.WAVEFRONTS
    evidence = set(project.digests(neighbours(unit, project), _evidence_in, knows_hip))
    return _Evidence.WARPS in evidence and _Evidence.WAVEFRONTS not in evidence


def meets_words(unit: CUnit, project: Project, words: tuple[str, ...]) -> bool:
    """Whether a file has one of these words, or is device code that includes a file that has."""
    if unit.words.isdisjoint(("__device__", "__global__", "threadIdx")) and not is_gpu_source(unit, project):
        return False
    return not unit.words.isdisjoint(words) or unit.path in project.shared(_files_that_see, words)


def _files_that_see(project: Project, words: tuple[str, ...]) -> set[str]:
    """Also through the prototype of what another source defines."""
    index = project.index
    holders = index.paths_with(words)
    own_headers = (each for path in holders for each in index.sees(path) if _stem(each) == _stem(path))
    return index.seen_by(*holders, *own_headers)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def neighbours(unit: CUnit, project: Project) -> Iterator[str]:
    """The file, and the user's others that are compiled with it."""
    return filterfalse(project.support.owns, project.index.compiled_with(unit.path))


def _evidence_in(unit: CUnit, knows_hip: bool) -> _Evidence:
    if not unit.words.isdisjoint(PORTED):
        return _Evidence.WARPS
    sites = unit.uses(INTRINSICS)
    if unit.uses(_WAVEFRONT_WORDS) or any(vendor_branches.is_amd_only(unit, site.start) for site in sites):
        return _Evidence.WAVEFRONTS
    if knows_hip and (_has_sixty_four_lanes(unit) or _maps_masked_intrinsics_for_hip(unit)):
        return _Evidence.WAVEFRONTS
    headers = (include.header for include in unit.includes if not unit.is_unseen(include.span.start))
    if any(site.name in MASKED for site in sites) or any(name.startswith(("cooperative_", "cub/")) for name in headers):
        return _Evidence.WARPS
    return _Evidence.NONE


def _has_sixty_four_lanes(unit: CUnit) -> bool:
    may_have = re.search(_LANE_WORDS, unit.word_list.lower())
    return bool(may_have and re.search(_SIXTY_FOUR_LANES, unit.seen_code))


def _maps_masked_intrinsics_for_hip(unit: CUnit) -> bool:
    is_for_hip = any(include.header.startswith("hip/") for include in unit.includes)
    return is_for_hip and any(macro.name in MASKED and not unit.is_unseen(macro.body.start) for macro in unit.macros)
