"""Plans that the program treats as the integers which they are in cuFFT."""

import re
from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.frontends.c.variables import variables_of
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import Language
from porter.vendors.project import Project

TRIGGERS = {"cufftHandle", "hipfftHandle"}
LANGUAGES = {Language.C}

INTEGER_PLAN = Rule(
    "FFT102",
    "fft-plan-as-integer",
    Severity.MANUAL,
    why="A cuFFT plan is an int. A hipFFT plan is a pointer, which no number but 0 can stand for.",
    before="cufftHandle plan = -1;",
    by_hand="Use 0 for a plan that does not exist, or keep a flag beside it.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    plans = [name for name, is_pointer in variables_of(unit, *sorted(TRIGGERS)).items() if not is_pointer]
    for site in unit.sites(plans, unit.seen_code):
        if re.match(r"\s*(?:[=!]?=\s*-\s*1|[<>]=?\s*0)\b", unit.code[site.end : site.end + 40]):
            message = f"{site.name} is a pointer in hipFFT, and cannot be negative; use 0 for no plan"
            yield INTEGER_PLAN.at(unit, site.start, message, subject="cufftHandle", library="cufft")
