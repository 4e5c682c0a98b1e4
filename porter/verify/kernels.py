"""Reads what each kernel costs from clang's remarks and the assembly that it writes."""

import ctypes
import re
from collections.abc import Iterator
from typing import NamedTuple

from porter.paths import spelled
from porter.project.closures import reachable

# The names of blocks tell the loops that the compiler makes of one atomic from those that a program writes.
FLAGS = ("-Rpass-analysis=kernel-resource-usage", "-fno-discard-value-names")

_REMARK = r"(?m)^(?:remark: )?(.+?):(\d+):\d+: (?:remark:)? +([A-Z][\w ]*?)(?: \[.*?\])?: (\S+)"
_FUNCTION = r"(?ms)^([\w$.]+):\s+; @.*?^\.Lfunc_end"
_ATOMIC_LOOP = r"(?m)^\.LBB\w+:\s+; %atomicrmw\.start"
_CALLEE = r"([\w$.]+)@(?:gotpc)?rel32@lo"
_MOST_THREADS = r"\.max_flat_workgroup_size: +(\d+)\s+\.name: +(\S+)"


class Kernel(NamedTuple):
    name: str
    path: str
    line: int
    registers: int  # vector registers of each lane, accumulators included
    spills: int  # vector registers that are kept in memory
    scratch: int  # bytes of each lane
    occupancy: int  # wavefronts on each SIMD unit
    atomic_loops: int  # atomics that became compare-and-swap loops, here or in what it calls
    max_threads: int  # the largest block that it was compiled for


def kernels_in(remarks: str, assembly: str) -> Iterator[Kernel]:
    bodies = {match[1]: match[0] for match in re.finditer(_FUNCTION, assembly)}
    callees = {symbol: re.findall(_CALLEE, body) for symbol, body in bodies.items()}
    loops = {symbol: len(re.findall(_ATOMIC_LOOP, body)) for symbol, body in bodies.items()}
    most_threads = {symbol: int(threads) for threads, symbol in re.findall(_MOST_THREADS, assembly)}
    for symbol, path, line, usage in _usages(remarks):
        if symbol in most_threads:  # only kernels have it
            yield Kernel(
                _source_name(symbol),
                spelled(path),
                line,
                registers=usage.get("VGPRs", 0) + usage.get("AGPRs", 0),
                spills=usage.get("VGPRs Spill", 0),
                scratch=usage.get("ScratchSize", 0),
                occupancy=usage.get("Occupancy", 0),
                atomic_loops=sum(loops.get(each, 0) for each in reachable([symbol], callees)),
                max_threads=most_threads[symbol],
            )


def _usages(remarks: str) -> list[tuple[str, str, int, dict[str, int]]]:
    """Each function's symbol, path, line and figures."""
    usages: list[tuple[str, str, int, dict[str, int]]] = []
    for path, line, label, value in re.findall(_REMARK, remarks):
        if label == "Function Name":
            usages.append((value, path, int(line), {}))
        elif usages and value.isdigit():
            usages[-1][3][label] = int(value)
    return usages


def _source_name(symbol: str) -> str:
    """With its namespace and template arguments, and without its parameters."""
    signature = _demangled(symbol).removeprefix("void ").replace("(anonymous namespace)::", "")
    depth = 0
    for offset, character in enumerate(signature):
        if character == "(" and not depth:
            return signature[:offset]
        depth += {"<": 1, ">": -1}.get(character, 0)
    return signature


def _demangled(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    name: bytes | None = demangle(symbol.encode(), None, None, None)
    return name.decode() if name else symbol
