"""Traces, builds and runs small programs, and compares the runs."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from porter.engine.analysis import analyse
from porter.engine.plan import plan
from porter.output.copying import write_copy
from porter.settings import Settings
from porter.trace.compare.runs import compare_runs
from porter.trace.compare.values import Options
from porter.trace.copying import write_instrumented
from porter.trace.instrument.tree import instrument
from tests.openmp import _OFFLOAD, _flang_runtime
from tests.toolchains import LLVM, require, run

PROGRAMS = Path(__file__).with_name("programs")


class Program:
    """A tree of sources in a folder of its own."""

    def __init__(self, parent, files):
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.files = files
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(text.encode())

    def ported(self):
        port, root = Program(self.folder.parent, {}), str(self.folder)
        write_copy([root], root, plan(analyse([root], Settings())), str(port.folder))
        port.files = {path.name: path.read_text() for path in port.folder.iterdir() if path.is_file()}
        return port

    def changed(self, old, new):
        assert any(old in text for text in self.files.values())
        return Program(self.folder.parent, {name: text.replace(old, new, 1) for name, text in self.files.items()})

    def line_of(self, text):
        source = next(each for each in self.files.values() if text in each)
        return source[: source.index(text)].count("\n") + 1

    def traced(self):
        """The instrumented copy."""
        copy, root = Program(self.folder.parent, {}), str(self.folder)
        instrumented = instrument(analyse([root], Settings()), [])
        assert not write_instrumented([root], root, instrumented.files, str(copy.folder)).refused
        copy.gaps = instrumented.gaps
        return copy

    def sources(self):
        """porter's modules come before their users."""
        sources = (path for path in self.folder.iterdir() if re.fullmatch(r"\.(c|cpp|cu|[fF](90)?)", path.suffix))
        return sorted(sources, key=lambda path: (not path.name.startswith("porter_"), path.name))

    def built(self, *flags):
        """By GCC. Without flags the directives are ignored."""
        suffixes = {path.suffix.lower() for path in self.sources()}
        compiler = "gfortran" if suffixes & {".f", ".f90"} else "gcc" if suffixes == {".c"} else "g++"
        run(compiler, "-foffload=disable", *flags, *self.sources(), "-o", "program", cwd=self.folder)
        return self

    def offloaded(self):
        """By LLVM, for a device with a memory of its own."""
        suffix = self.sources()[0].suffix
        compiler = require(LLVM / "bin" / {".c": "clang", ".cpp": "clang++"}.get(suffix, "flang"))
        runtime = _flang_runtime(self.folder) if compiler.name == "flang" else []
        run(compiler, *_OFFLOAD, "-w", *self.sources(), "-lm", "-latomic", *runtime, "-o", "program", cwd=self.folder)
        return self

    def built_for_cuda_on_cpu(self):
        for source in self.sources():
            source.write_text(re.sub(r"(\w+|\(\w+<\w+>\))<<<(.*?)>>>", r"(\1 * Launch(\2))", source.read_text()))
        return self.built("-std=c++17", f"-I{Path(__file__).with_name('cuda_on_cpu')}", "-x", "c++")

    def run(self, **variables):
        """The folder of the trace. The program may fail."""
        trace = tempfile.mkdtemp(dir=self.folder) + "/not/yet/there"
        environment = {**os.environ, "OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive", "PORTER_TRACE": trace}
        options = {"cwd": self.folder, "env": environment | variables, "capture_output": True, "text": True}
        self.result = subprocess.run("./program", timeout=60, **options)
        return trace


def sample(parent, name):
    return Program(parent, {name: (PROGRAMS / name).read_text()})


def compare(reference, port, second_reference=None, **options):
    return compare_runs(reference, port, second_reference, Options(**options))


def compared_names(comparison):
    return {each.variable for each in comparison.observations}
