"""Runs the compilers, several at a time. Nothing is written into the tree."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from porter.project.closures import reachable
from porter.toolchain.flags import C_LENIENCY, DEFAULT_STANDARD, for_amd, old_standard
from porter.verify.compilers import Compiler, Kind, Machine
from porter.verify.units import Unit

LONGEST_COMPILATION_SECONDS = 1800
_DIALECTS = {"hip": (DEFAULT_STANDARD,), "c++": ("-std=gnu++17",), "c": C_LENIENCY}


class Status(str, Enum):
    COMPILED = "compiled"
    FAILED = "failed"
    BLOCKED = "blocked"  # it uses a module that did not compile
    NO_COMPILER = "no-compiler"


class Result(NamedTuple):
    unit: Unit
    status: Status
    output: str = ""


class Runner:
    def __init__(self, machine: Machine, units: list[Unit], need_cxx17: set[str]) -> None:
        self.compilers = {kind: machine.compiler_for(kind) for kind in Kind if any(each.kind is kind for each in units)}
        self._machine = machine
        self._units = {unit.path: unit for unit in units}
        self._numbers = {unit.path: number for number, unit in enumerate(units)}
        self._uses = {unit.path: list(unit.after) for unit in units}
        self._need_cxx17 = need_cxx17
        self._scratch = ""

    def run(self, jobs: int, progress: Callable[[int, int], None]) -> list[Result]:
        """A unit starts once those whose modules it uses are done."""
        results: dict[str, Result] = {}
        waiting = {path: set(unit.after) for path, unit in self._units.items()}
        running: set[Future[Result]] = set()
        with tempfile.TemporaryDirectory(prefix="porter-") as self._scratch, ThreadPoolExecutor(jobs) as pool:
            try:
                while waiting or running:
                    ready = [path for path, after in waiting.items() if after <= results.keys()]
                    # Modules that use each other never get ready; the compiler then says so.
                    for path in ready if ready or running else list(waiting):
                        lacks = any(
                            results[each].status is not Status.COMPILED for each in waiting.pop(path) & results.keys()
                        )
                        running.add(pool.submit(self._compile, self._units[path], lacks))
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    for result in (future.result() for future in done):
                        results[result.unit.path] = result
                        progress(len(results), len(self._units))
            finally:
                pool.shutdown(cancel_futures=True)
        return [results[path] for path in self._units]

    def _compile(self, unit: Unit, lacks_a_module: bool) -> Result:
        compiler = self.compilers[unit.kind]
        if compiler is None:
            return Result(unit, Status.NO_COMPILER)
        if lacks_a_module:
            return Result(unit, Status.BLOCKED)
        if unit.openacc_line:
            where = f"{os.path.abspath(unit.path)}:{unit.openacc_line}:1"
            return Result(unit, Status.FAILED, f"{where}: error: the compiler would pass over this OpenACC directive")
        folder = self._folder_of(unit.path)
        os.mkdir(folder)
        quiet = () if unit.kind is Kind.FORTRAN else ("-w",)
        # Only generating code rejects inline PTX.
        result = _run(unit, self._command(unit, compiler, ("-O0", "-c", *quiet, "-o", "unit.o")), folder)
        if unit.kind is not Kind.FORTRAN:  # whose modules are still needed
            shutil.rmtree(folder)
        return result

    def recompile(self, unit: Unit, flags: Sequence[str]) -> tuple[Result, str]:
        """Compiles a unit of C or C++ with flags that make text of it, and gives that text too."""
        compiler = self.compilers[unit.kind]
        assert compiler
        with tempfile.TemporaryDirectory(prefix="porter-") as folder:
            result = _run(unit, self._command(unit, compiler, (*flags, "-o", "unit.s")), folder)
            written = Path(folder, "unit.s")
            return result, written.read_text(errors="replace") if written.exists() else ""

    def _folder_of(self, path: str) -> str:
        """Each unit's modules go to a folder of their own, since two programs may each have one of the same name."""
        return os.path.join(self._scratch, str(self._numbers[path]))

    def _command(self, unit: Unit, compiler: Compiler, mode: Sequence[str]) -> list[str]:
        source = os.path.abspath(unit.path)
        if unit.kind is Kind.FORTRAN:
            own = self._fortran_flags(unit, compiler)
        else:
            language = "hip" if unit.kind is Kind.HIP else "c" if source.endswith(".c") else "c++"
            flags = for_amd(unit.flags, old_standard) if unit.path in self._need_cxx17 else unit.flags
            own = [*_DIALECTS[language], *flags, *self._machine.host_flags, "-x", language]
        return [compiler.program, *compiler.flags, *mode, *own, source]

    def _fortran_flags(self, unit: Unit, compiler: Compiler) -> list[str]:
        needed = reachable(unit.after, self._uses)
        modules = [f"-I{self._folder_of(path)}" for path in sorted(needed)]
        flags = [flag for flag in unit.flags if compiler.family != "ftn" or flag.startswith(("-I", "-D", "-U"))]
        if hipfort := os.environ.get("HIPFORT_PATH") or self._machine.rocm:
            modules.append(f"-I{hipfort}/include/hipfort/amdgcn")
        return [*modules, *flags, *(["-eZ"] if compiler.family == "ftn" and "-cpp" in unit.flags else [])]


def _run(unit: Unit, command: list[str], folder: str) -> Result:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "HIP_PLATFORM": "amd", "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=LONGEST_COMPILATION_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = getattr(error, "strerror", None) or f"gave up after {LONGEST_COMPILATION_SECONDS} seconds"
        return Result(unit, Status.FAILED, f"error: {command[0]}: {cause}")
    return Result(unit, Status.FAILED if done.returncode else Status.COMPILED, os.fsdecode(done.stdout))
