"""Fills in the module that holds the recording code of one Fortran file.

In the templates, a word in capitals that opens a line says when the line is kept, or stands for lines of its own.
"""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from porter.frontends.fortran.layout import Layout
from porter.frontends.fortran.unit import FortranUnit
from porter.trace.instrument.c_files import runtime_text
from porter.trace.sites import Site, described

_TEXT_PIECE = 40  # so that no string is continued, even in fixed form
_REDUCTIONS = (
    "reduction(+: zeros, not_finite, digest, total, absolute, squares, weighted) "
    "reduction(min: least) reduction(max: greatest)"
)


class _Number(NamedTuple):
    code: int  # in the trace
    family: str
    kind: str
    size: int
    poison: str


_NUMBERS = (
    _Number(1, "real", "c_float", 4, "1.30577099e+36_c_float"),
    _Number(2, "real", "c_double", 8, "6.5386757613253666e+286_c_double"),
    _Number(5, "integer", "c_int8_t", 1, "123"),
    _Number(7, "integer", "c_int32_t", 4, "2071690107"),
    _Number(8, "integer", "c_int64_t", 8, "8897841259083430779_word"),
)
_FAMILIES = {"real": "real", "complex": "real", "integer": "integer", "logical": "integer"}


class ModuleNeeds(NamedTuple):
    name: str
    sites: dict[int, Site]
    models: set[str]
    bases: set[str]  # of the types that the file records; empty stands for any
    requires: list[str]  # every program unit that offloads must repeat these directives


def module_text(unit: FortranUnit, needs: ModuleNeeds) -> str:
    layout = Layout(unit.form, "")
    # With both models in a file, the preprocessor picks one, if there is a preprocessor.
    is_choice = {"acc", "omp"} <= needs.models and unit.is_preprocessed
    lines = []
    for line in _module_lines(needs):
        depth = (len(line) - len(line.lstrip())) // 2
        word, _, rest = line.strip().partition(" ")
        if word in ("ACC", "OMP", "WITH_OMP") and word[-3:].lower() not in needs.models:
            continue
        if word in ("ACC", "OMP", "!$omp"):
            written = layout.directive("!$acc" if word == "ACC" else "!$omp", rest, depth)
        elif word in ("WITH_OMP", "!$"):
            written = [f"!$    {rest}"]  # the same in both source forms
        elif word == "!":
            written = layout.comment(rest, depth)
        else:
            written = layout.statement(line, depth) if word else [""]
        lines += ["#ifndef _OPENACC", *written, "#endif"] if is_choice and word in ("OMP", "WITH_OMP") else written
    return "\n".join([*lines, "", ""])


def _module_lines(needs: ModuleNeeds) -> Iterator[str]:
    families = {_FAMILIES.get(base) for base in needs.bases}
    numbers = [each for each in _NUMBERS if each.family in families or None in families]
    parts = {
        "REQUIRES": [f"OMP {text}" for text in needs.requires],
        "DESCRIPTIONS": list(_descriptions(needs.sites)),
        "PLACES": list(_places()),
        "POINTERS": [f"{each.family}({each.kind}), pointer, contiguous :: x{each.code}(:)" for each in numbers],
        "CASES": [line for each in numbers for line in _case(each)],
        "SUMMARIES": [line for each in numbers for side in ("host", "device") for line in _summary(each, side)],
    }
    site_numbers = ", ".join(f"{number}_word" for number in needs.sites)
    text = runtime_text("module.f90").replace("MODULE_NAME", needs.name).replace("SITE_COUNT", str(len(needs.sites)))
    for mark, name in (("  DEVICE_PROCEDURES\n", "device.f90"), ("  VARIABLE_PROCEDURES\n", "variables.f90")):
        text = text.replace(mark, runtime_text(name))
    for line in text.replace("SITE_NUMBERS", f"[{site_numbers}]").splitlines():
        indent = line[: len(line) - len(line.lstrip())]
        yield from (indent + each for each in parts.get(line.strip(), [line.strip()]))


def _descriptions(sites: dict[int, Site]) -> Iterator[str]:
    yield "select case (site)"
    for index, site in enumerate(sites.values(), 1):
        yield f"case ({index})"
        pieces = textwrap.wrap(described(site), _TEXT_PIECE, break_on_hyphens=False)
        yield from (f"  call put_text('{piece}')" for piece in pieces)
    yield "end select"


def _places() -> Iterator[str]:
    cases = [(f"{each.family}({each.kind})", each.code, each.size, 1, -1) for each in _NUMBERS]
    cases += [(f"complex({each.kind})", each.code, each.size, 2, -1) for each in _NUMBERS if each.family == "real"]
    cases += [("logical(1)", 5, 1, 1, 1), ("logical(4)", 7, 4, 1, 1)]
    for spelling, *fields in cases:
        yield f"type is ({spelling})"
        yield f"  found = place(transfer(c_loc(x), 0_word), {', '.join(map(str, fields))})"


def _case(number: _Number) -> Iterator[str]:
    arguments = f"(x{number.code}, span, gap, values, first%mask, sums)"
    yield f"case ({number.code})"
    yield f"  call c_f_pointer(pointer_to(first%address), x{number.code}, [span])"
    yield f"  if (there) call on_device_{number.code}{arguments}"
    yield f"  if (.not. there) call on_host_{number.code}{arguments}"


def _summary(number: _Number, side: str) -> Iterator[str]:
    text = runtime_text("summary.f90").replace("SUMMARY_NAME", f"on_{side}_{number.code}")
    text = text.replace("VALUE_TYPE", f"{number.family}({number.kind})").replace("POISON", number.poison)
    for line in textwrap.dedent(text.replace("REDUCTIONS", _REDUCTIONS)).splitlines():
        word = line.split()[0]
        if word in ("REAL", "INTEGER"):
            if word.lower() == number.family:
                yield line.replace(f"{word} ", "", 1)
        elif side == "device" or not word.startswith("DEVICE_"):
            yield line.replace("DEVICE_", "", 1)
