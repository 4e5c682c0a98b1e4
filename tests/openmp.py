"""Builds a self-checking OpenMP offload program and runs it three ways. OpenACC is off throughout.

llvm      clang or flang, offloading to the CPU with a separate device memory: shows wrong or missing maps.
reversed  the same on one thread, with work-shared loops backwards (Fortran only): shows dependences.
gcc       GCC on host threads: shows missing `private` clauses, and nesting that the standard forbids.
"""

import os
import tempfile
from pathlib import Path

from tests.toolchains import HOME, LLVM, require, run

GCC = HOME / "gcc"
_COMPILERS = {".c": ("clang", "gcc"), ".cpp": ("clang++", "g++"), ".f": ("flang", "gfortran")}
_OFFLOAD = ["-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=x86_64-pc-linux-gnu", f"-Wl,-rpath,{LLVM}/lib"]
DEVICE = {
    "OMP_TARGET_OFFLOAD": "MANDATORY",
    "KMP_BLOCKTIME": "0",
    "KMP_WARNINGS": "0",
    "LLVM_DISABLE_SYMBOLIZATION": "1",
    # Freed device memory is overwritten, so a port cannot pass on what an earlier mapping left there.
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD": "0",
    "MALLOC_PERTURB_": "165",
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
}
_TEAMS = {"OMP_NUM_TEAMS": "4", "OMP_TEAMS_THREAD_LIMIT": "2", "KMP_TEAMS_THREAD_LIMIT": "16"}


def run_openmp(*files, flags=()):
    """What the LLVM build prints. Every run must succeed. List Fortran modules before their users."""
    files, language = _resolved(files)
    gcc = _COMPILERS[language][1]
    common = [*files, *flags, "-w", "-lm", "-latomic", "-o", "program"]
    with tempfile.TemporaryDirectory() as folder:
        build_with_llvm(files, flags, folder)
        printed = _run_program(folder, **DEVICE, **({} if language == ".f" else _TEAMS), OMP_NUM_THREADS="4")
        if language == ".f":
            _run_program(folder, **DEVICE, OMP_NUM_THREADS="1", REVERSE_LOOPS="1")
    with tempfile.TemporaryDirectory() as folder:
        run(require(GCC / "bin" / gcc), "-fopenmp", "-foffload=disable", f"-Wl,-rpath,{GCC}/lib", *common, cwd=folder)
        _run_program(folder, OMP_NUM_THREADS="4", OMP_WAIT_POLICY="passive")
    return printed


def build_with_llvm(files, flags, folder):
    """The executable, which offloads to the CPU. Run it with the variables in `DEVICE`."""
    files, language = _resolved(files)
    runtime = _flang_runtime(folder) if language == ".f" else []
    compiler = require(LLVM / "bin" / _COMPILERS[language][0])
    run(compiler, *_OFFLOAD, *files, *flags, *runtime, "-w", "-lm", "-latomic", "-o", "program", cwd=folder)
    return Path(folder, "program")


def run_openacc(*files, flags=()):
    """What the program prints as OpenACC, on the host under GCC."""
    files, language = _resolved(files)
    compiler = require(GCC / "bin" / _COMPILERS[language][1])
    with tempfile.TemporaryDirectory() as folder:
        options = ["-fopenacc", "-foffload=disable", f"-Wl,-rpath,{GCC}/lib", "-w", "-lm", "-latomic"]
        run(compiler, *files, *flags, *options, "-o", "program", cwd=folder)
        return _run_program(folder)


def _resolved(files):
    paths = [Path(file).resolve() for file in files]
    suffixes = {path.suffix.lower() for path in paths}
    is_fortran = any(suffix.startswith(".f") for suffix in suffixes)
    return paths, ".f" if is_fortran else ".c" if suffixes == {".c"} else ".cpp"


def _flang_runtime(folder):
    source = Path(__file__).with_name("flang_runtime.c")
    run(require(LLVM / "bin/clang"), "-fopenmp", "-fPIC", "-shared", "-w", source, "-o", "libruntime.so", cwd=folder)
    return [f"-L{folder}", "-lruntime", f"-Wl,-rpath,{folder}"]


def _run_program(folder, **variables):
    return run("./program", cwd=folder, env=os.environ | variables)
