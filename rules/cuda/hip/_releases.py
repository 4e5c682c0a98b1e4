"""Tells whether code has been written with several ROCm releases in mind."""

import re

from porter.frontends.c.conditions import condition_of
from porter.frontends.c.unit import CUnit

_TELLS_RELEASES_APART = (
    r"(?i)(?:hip|roc|rccl|nccl)\w*?_?(?:version|major|minor)|(?:hip|rocm)\w*\d|__has_include|legacy|(?:\b|_)old(?:\b|_)"
)


def is_for_some_releases(unit: CUnit, offset: int) -> bool:
    """Whether an offset lies under a test of the release, by which the authors choose the old form on purpose."""
    branches = (branch for conditional in unit.nesting.around(offset) for branch in conditional.branches)
    return any(re.search(_TELLS_RELEASES_APART, condition_of(branch, unit.code)) for branch in branches)
