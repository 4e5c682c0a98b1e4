"""The routines and constants that hipfort offers Fortran programs in place of NVIDIA's modules."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tools.tables.declarations import Signature
from tools.tables.nvidia import CudaName

HIPFORT_COLUMNS = ("name", "target", "module", "parameters")

_MODULES = {"cublas": "hipfort_hipblas", "cufft": "hipfort_hipfft"}
# The routines whose form in NVIDIA's Fortran modules is that of C.
_AS_IN_C = re.compile(
    r"cublas(?!Lt|Xt|\w*(Ex|_64|_v2|MathMode)$)\w+|cufft(Plan|MakePlan|Exec|Create|Destroy|SetStream|SetAuto|SetWork)\w*"
)
_HANDLES = ("cublasHandle_t", "cufftHandle", "cudaStream_t")
_OPTIONS = ("cublasOperation_t", "cublasFillMode_t", "cublasSideMode_t", "cublasDiagType_t")
_ELEMENTS = {"float": "real(c_float)", "double": "real(c_double)", "int": "integer(c_int)"}
_ELEMENTS |= {"cuComplex": "complex(c_float_complex)", "cuDoubleComplex": "complex(c_double_complex)"}
_ELEMENTS |= {"size_t": "integer(c_size_t)"}
_WIDE = ("integer(c_int64_t)", "integer(c_long_long)")
_INTERFACE = re.compile(r'function \w+\(([\w,]*)\) *bind\(c, *name="(hip\w+)"\)(.*?)end function', re.DOTALL)
_DECLARATION = re.compile(r"^ *(\S.*?) *:: *([\w, ]+?) *$", re.MULTILINE)


def hipfort_rows(folder: Path, cuda: Mapping[str, CudaName], targets: Mapping[str, str]) -> Iterator[tuple[str, ...]]:
    """A constant has `constant` in place of parameters. A routine is left out where hipfort disagrees with C."""
    sources = {path.stem: _joined(path) for path in folder.glob("hipfort*.[fF]*")}
    interfaces = {match[2]: _dummies(match[1], match[3]) for match in _INTERFACE.finditer("".join(sources.values()))}
    constants = {pack: _constants(sources, module) for pack, module in _MODULES.items()}
    for name, entry in sorted(cuda.items()):
        pack, target, ours = entry.library.pack, targets[name], entry.declaration
        if target in constants.get(pack, ()) and re.match("CUBLAS_|CUFFT_", name):
            yield name, target, _MODULES[pack], "constant"
        elif _AS_IN_C.fullmatch(name) and target in interfaces and ours.signatures:
            parameters = _parameters(ours.signatures[0], interfaces[target])
            if parameters is not None:
                yield name, target, _MODULES[pack], " ".join(parameters)


def _joined(path: Path) -> str:
    return re.sub(r"&\s*\n\s*&?", "", path.read_text(encoding="utf-8"))


def _constants(sources: Mapping[str, str], module: str) -> set[str]:
    text = sources[f"{module}_enums"] + sources.get(f"{module}_params", "")
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?im)^ *(?:enumerator|integer.*parameter).*", text))))


def _dummies(names: str, body: str) -> list[tuple[str, str]]:
    declared = {
        name.strip().lower(): text.replace(" ", "")
        for text, listed in _DECLARATION.findall(body)
        for name in listed.split(",")
    }
    return [(name, declared.get(name, "")) for name in names.lower().split(",") if name]


def _parameters(signature: Signature, dummies: list[tuple[str, str]]) -> list[str] | None:
    if len(signature.parameters) != len(dummies):
        return None
    roles = [_role(ours, theirs) for ours, (_, theirs) in zip(signature.parameters, dummies, strict=True)]
    return [f"{name}:{role}" for (name, _), role in zip(dummies, roles, strict=True)] if all(roles) else None


def _role(c_type: str, declared: str) -> str:
    """How a wrapper must declare and pass an argument; empty if it cannot."""
    base = c_type.removeprefix("const ").removesuffix(" *")
    is_pointer, by_value = c_type.endswith(" *"), declared.endswith(",value")
    fortran_type = declared.removesuffix(",value")
    if not re.fullmatch(r"[\w ]+", base):  # an array of pointers
        return "addresses" if declared == "type(c_ptr)" else ""
    if base in _HANDLES:
        return base + "*" * is_pointer if fortran_type == "type(c_ptr)" and by_value != is_pointer else ""
    if is_pointer and declared == "type(c_ptr),value":
        return "integers" if base == "int" else "data" if not base.endswith("_t") or base == "size_t" else ""
    if is_pointer:
        return fortran_type if not by_value and fortran_type == _ELEMENTS.get(base) else ""
    if not by_value or not fortran_type.startswith("integer"):
        return ""
    if base in _OPTIONS:
        return base
    return "long" * (fortran_type in _WIDE) if "long" in base else "int" * (fortran_type not in _WIDE)
