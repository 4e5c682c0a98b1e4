"""Writes the tables in porter/toolchain as sections of porter_gpu.cmake: `python -m tools.cmake_tables`."""

from pathlib import Path

from porter.toolchain import tables
from porter.toolchain.flags import C_LENIENCY, HOST_LENIENCY, LENIENCY, OFFLOAD
from porter.toolchain.tables import NO_TWIN, SAME

SUPPORT = Path(__file__).parent.parent / "rules/build/cmake/support"
_NEEDS_TRANSLATOR = "# porter: needs cmake/translate"


def _flag(name: str, value: str, amd: str, indent: int = 2) -> str:
    return f'{" " * indent}porter_flag("{name}" "{value}" "{amd}")'


def _nvcc_table() -> list[str]:
    rows = [_flag(f"--?({row.names})", row.value, row.amd) for row in tables.nvcc_flags() if not row.advice]
    leniency = f'set(PORTER_LENIENCY "{";".join(LENIENCY)}" CACHE INTERNAL "")'
    return [_NEEDS_TRANSLATOR, leniency, "macro(porter_nvcc_table)", *rows, "endmacro()"]


def _openacc_table() -> list[str]:
    rows = [row for row in tables.openacc_flags() if row.amd != NO_TWIN]
    return [
        _NEEDS_TRANSLATOR,
        f'set(PORTER_C_LENIENCY "{";".join(C_LENIENCY)}" CACHE INTERNAL "")',
        "macro(porter_openacc_table)",
        '  if(ON_AMD AND "$ENV{PE_ENV}" STREQUAL "CRAY")',
        *(_flag(f"({row.flag})", "", row.cray, 4) for row in rows if row.cray != SAME),
        "  endif()",
        "  if(ON_AMD)",
        *(_flag(f"({row.flag})", "", row.amd.replace(OFFLOAD, "-fopenmp"), 4) for row in rows),
        "  else()",
        *(_flag(f"({row.flag})", "", row.nvidia, 4) for row in rows if row.nvidia != SAME),
        "  endif()",
        "endmacro()",
    ]


def _library_table() -> list[str]:
    rows = [row for row in tables.libraries() if row.amd != NO_TWIN]
    names = ";".join(row.names.replace("|", ";") for row in rows)
    return [
        f'set(PORTER_LIBRARIES "{names}" CACHE INTERNAL "")',
        f'set(PORTER_HOST_LENIENCY "{";".join(HOST_LENIENCY)}" CACHE INTERNAL "")',
        "macro(porter_library names on_amd on_nvidia)",
        '  if(name MATCHES "^(${names})$" AND ON_AMD)',
        "    set(twin ${on_amd})",
        '  elseif(name MATCHES "^(${names})$")',
        '    set(twin "${on_nvidia}")',
        "  endif()",
        "endmacro()",
        "macro(porter_library_table)",
        '  set(twin "")',
        *(f'  porter_library("{row.names}" {row.amd} "{row.on_nvidia}")' for row in rows),
        "endmacro()",
    ]


def sections() -> dict[Path, str]:
    lines = {"nvcc_table": _nvcc_table(), "openacc_table": _openacc_table(), "library_table": _library_table()}
    return {SUPPORT / f"{name}.cmake": "\n".join(each) + "\n" for name, each in lines.items()}


if __name__ == "__main__":
    for path, text in sections().items():
        path.write_text(text)
