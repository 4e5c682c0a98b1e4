"""The headers that lowered C code needs."""

from porter.frontends.c.placement import first_include_point, insert_line
from porter.frontends.c.unit import CUnit
from porter.offload.lowering.rewrite import Rewrite


def include_openmp_header(out: Rewrite) -> None:
    unit = out.dialect.unit
    assert isinstance(unit, CUnit)
    out.edits.append(insert_line(unit, unit.derived(first_include_point), "#ifdef _OPENMP\n#include <omp.h>\n#endif"))
