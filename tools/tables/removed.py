"""Writes the table of the names that ROCm has dropped: `python -m tools.tables.removed`."""

import re
from collections.abc import Iterator
from pathlib import Path

from tools.tables import sources
from tools.tables.bindings import declared_names

TABLE = Path(__file__).parents[2] / "rules/cuda/hip/removed.tsv"
# The bindings lose these, and the headers keep them as macros.
_STILL_THERE = r"HIPRTC_JIT_|ncclConfig_v"
_SUCCESSORS = {
    r"(hipblas\w+)_v2(_64)?": r"\1\2",
    r"HIPBLAS_([RC]_16)B": r"HIP_\1BF",
    r"HIPBLAS_([RC]_\d+[FIU])": r"HIP_\1",
    r"hipblasDatatype_t": "hipDataType",
    r"hipblasComplex": "hipFloatComplex",
    r"hipblasDoubleComplex": "hipDoubleComplex",
}
# From HIP's change log for ROCm 6.0, since no bindings are that old.
_GONE_BEFORE_6 = [f"hipDeviceAttribute{name}" for name in ("Arch", "GcnArch", "GcnArchName", "Name", "Uuid")]


def removed_rows() -> Iterator[tuple[str, str, str]]:
    """The name, the last release that has it, and its successor if the newest release declares one."""
    names = {release: declared_names(sources.bindings(release)) for release in sources.RELEASES}
    present = names[sources.RELEASES[-1]] | {"hipFloatComplex", "hipDoubleComplex"}  # these are only in headers
    last_release = {name: release for release in sources.RELEASES for name in names[release] - present}
    last_release |= {name: "5.7" for name in _GONE_BEFORE_6 if name not in present}
    for name, release in sorted(last_release.items()):
        matches = ((re.fullmatch(pattern, name), template) for pattern, template in _SUCCESSORS.items())
        successor = next((match.expand(template) for match, template in matches if match), "")
        if not re.match(_STILL_THERE, name):
            yield name, release, successor if successor in present else ""


def table_text() -> str:
    return "".join("\t".join(row) + "\n" for row in [("name", "until", "successor"), *removed_rows()])


if __name__ == "__main__":
    TABLE.write_text(table_text(), encoding="utf-8")
