"""Runs a whole HIP program on this CPU, as ROCm 6 would on gfx90a.

Host code is compiled by clang and linked with a model of the runtime, written from the source of ROCm/clr. Device
code is compiled for the GPU, with AMD's math library, and then retargeted. A kernel runs as one thread.
"""

import functools
import os
import re
import tempfile
from pathlib import Path

from tests.toolchains import HOME, LLVM, hip_compiler, hip_headers, require, run
from tests.wavefront import _for_this_cpu

HERE = Path(__file__).parent
_BITCODE = "ocml oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off oclc_correctly_rounded_sqrt_on"
_BITCODE += " oclc_isa_version_90a"
_REWRITES = [
    (r"= fpto([su])i (float|double) (\S+) to (i\d+)", r"= call \4 @convert_\2_to_\1\4(\2 \3)"),
    (r"llvm\.canonicalize\.f", "keep_f"),
]
_CONVERSIONS = "".join(
    f"\ndeclare i{bits} @convert_{real}_to_{sign}i{bits}({real})"
    for real in ("float", "double")
    for sign in "su"
    for bits in (8, 16, 32, 64)
)


def device_library(source, folder, *flags, release="6.2", architecture="gfx90a"):
    """A shared library of a file's device code. Its `launch_NAME(void **arguments)` runs a kernel."""
    bitcode = (require(HOME / f"rocm/amdgcn/bitcode/{name}.bc") for name in _BITCODE.split())
    linked = [word for path in bitcode for word in ("-Xclang", "-mlink-builtin-bitcode", "-Xclang", path)]
    scalar = ["-O2", "-fno-vectorize", "-fno-slp-vectorize", "--cuda-device-only", "-w", "-S", "-emit-llvm"]
    code = _for_this_cpu(run(*_compiler(release, architecture), *linked, *scalar, *flags, "-o", "-", source))
    for pattern, replacement in _REWRITES:
        code = re.sub(pattern, replacement, code)
    retargeted, library = Path(folder, "device.ll"), Path(folder, "device.so")
    retargeted.write_text(code + _CONVERSIONS + _launchers(code))
    shared = ["-O0", "-w", "-shared", "-fPIC", "-Wl,-Bsymbolic"]
    run(LLVM / "bin/clang++", *shared, retargeted, _object("instructions.cpp"), "-o", library)
    return library


def output_of(source, *flags, release="6.2", architecture="gfx90a"):
    """What a ported program prints."""
    with tempfile.TemporaryDirectory() as folder:
        library = device_library(source, folder, *flags, release=release, architecture=architecture)
        host, program = Path(folder, "host.o"), Path(folder, "program")
        no_code = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", os.devnull]  # with which kernels are registered
        run(
            *_compiler(release, architecture),
            "--cuda-host-only",
            *no_code,
            "-w",
            "-fPIC",
            *flags,
            "-c",
            "-o",
            host,
            source,
        )
        model = [_object("runtime.cpp"), _object("images.cpp")]
        run(LLVM / "bin/clang++", host, *model, "-rdynamic", "-o", program)
        return run(program, env={"DEVICE_CODE": str(library), "DEVICE": architecture})


def _compiler(release, architecture):
    return [str(word).replace("gfx90a", architecture) for word in hip_compiler(release)]


def _launchers(code):
    """For each function that could be a kernel: a caller, and the stack that its indirect calls need."""
    arrays = re.findall(r"alloca \[(\d+) x (double|float|i32)\]", code)
    largest = max((int(count) * (8 if kind == "double" else 4) for count, kind in arrays), default=0)
    lines = []
    for name, listed, body in re.findall(r"(?ms)^define (?:weak_odr )?void @(\w+)\((.*?)\) [^()\n]*\{$(.*?)^\}", code):
        kinds = re.findall(r"(?:^|, )(ptr|i\d+|float|double) ", listed)
        lines.append(f"@stack_of_{name} = global i64 {largest if re.search(r'call .* %[0-9]+[(]', body) else 0}")
        lines.append(f"define void @launch_{name}(ptr %arguments) {{")
        for index, kind in enumerate(kinds):
            lines.append(f"%slot{index} = getelementptr ptr, ptr %arguments, i32 {index}")
            lines.append(f"%address{index} = load ptr, ptr %slot{index}")
            lines.append(f"%value{index} = load {kind}, ptr %address{index}")
        passed = ", ".join(f"{kind} %value{index}" for index, kind in enumerate(kinds))
        lines += [f"call void @{name}({passed})", "ret void", "}"]
    return "\n" + "\n".join(lines)


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory()


@functools.cache
def _object(name):
    path = Path(_folder().name, name).with_suffix(".o")
    run(LLVM / "bin/clang++", "-w", "-fPIC", "-D__HIP_PLATFORM_AMD__", hip_headers(), "-c", HERE / name, "-o", path)
    return path
