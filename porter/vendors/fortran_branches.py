"""Finds the branches of a Fortran file that only NVIDIA builds see."""

from porter.frontends.fortran.unit import FortranUnit
from porter.ir.source import Span
from porter.vendors.branches import not_taken_on_amd, serves_both


def is_nvidia_only(unit: FortranUnit, offset: int) -> bool:
    return any(span.holds(offset) for span in unit.derived(_nvidia_branches))


def _nvidia_branches(unit: FortranUnit) -> list[Span]:
    two_vendor = [each for each in unit.conditionals if serves_both(each, unit.preprocessor_code)]
    return not_taken_on_amd(two_vendor, unit.preprocessor_code) if two_vendor else []
