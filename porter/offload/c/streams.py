"""Calls inside `host_data` that start GPU work. OpenMP's kernels and transfers do not wait for HIP's streams."""

import re

from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.pragmas import Kind, Line
from porter.ir.source import Language
from porter.offload import codes
from porter.offload.lowering.rewrite import Rewrite
from porter.offload.reading.readers import reader_of
from porter.vendors.project import Project
from porter.vendors.styles import spelling

_LIBRARY_CALL = r"\b(?:(?:cu|hip)(?:blas|fft|sparse|solver|rand)[A-Z]|(?:cuda|hip)Mem(?:cpy|set)|nccl[A-Z])\w*\s*\(|<<<"


def wait_for_gpu_calls(out: Rewrite) -> None:
    body, project = out.construct.body, out.dialect.project
    code = out.dialect.unit.code[slice(*body)] if body else ""
    if re.search(_LIBRARY_CALL, code):
        wait = spelling(project, "cudaDeviceSynchronize")
        out.needs += wait.needs
        opening: list[Line] = []
        closing = [Line(Kind.CODE, f"(void){wait.text}();")]
        out.dialect.as_one_statement(opening, closing, out.construct.pragma)
        out.put(out.construct, opening, closing)
    elif called := set(re.findall(r"(\w+)\s*\(", code)) & project.shared(_launching_functions):
        message = f"OpenMP does not wait for what `{min(called)}` launches; end that function with hipDeviceSynchronize"
        out.remark(codes.MEANING, message)


def _launching_functions(project: Project) -> set[str]:
    """Those that launch a kernel and do not wait for it."""
    names = set()
    for unit in (each for each in project.units(Language.C) if isinstance(each, CUnit)):
        for launch in unit.launches:
            function = scopes_of(unit).function_at(launch.opening.start)
            if function and "Synchronize" not in unit.code[launch.opening.start : function.body.end]:
                names.add(reader_of(unit, project).procedure_name(launch.opening.start))
    return names
