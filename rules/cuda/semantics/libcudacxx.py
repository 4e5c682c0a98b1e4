"""The `cuda::` namespace of libcu++."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.names import is_gpu_source
from porter.vendors.project import Project

TRIGGERS = {"cuda"}

LIBCUDACXX = Rule(
    "MEAN108",
    "libcudacxx",
    Severity.MANUAL,
    why="`cuda::` is NVIDIA's C++ library, libcu++, which ROCm 6.2 to 7.2 do not ship.",
    before="__device__ cuda::atomic<int, cuda::thread_scope_device> counter;",
    by_hand="Use `std::` for what is constexpr, atomicAdd and its kin for atomics, and __syncthreads for barriers; "
    "or install libhipcxx.",
)

# Many projects have a namespace called cuda, so only libcu++'s own members count.
_MEMBER = (
    r"\s*::\s*(std\s*::\s*\w+|ptx\b|atomic\w*|barrier\b|pipeline\w*|make_pipeline|memcpy_async|thread_scope\w*"
    r"|aligned_size_t|latch\b|\w+_semaphore|annotated_ptr|access_property|memory_order\w*|device\s*::\s*barrier\w*"
    r"|proclaim_\w+|ceil_div|stream_ref|m(?:ax|in)imum\b)"
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    reported = set()
    for site in unit.uses(TRIGGERS):
        member = re.compile(_MEMBER).match(unit.code, site.end)
        end = lexer.skip_space_back(unit.code, site.start)
        is_nested = unit.code.endswith("::", 0, end) and unit.code[end - 3 : end - 2].isalnum()
        if not member or is_nested or (line := unit.locate(site.start)[0]) in reported:
            continue
        headers = project.index.external_headers(project.index.compiled_with(unit.path))
        has_own = project.index.declares("cuda") and not member[1].startswith("std")
        if any(each.startswith("cuda/") for each in headers) or (is_gpu_source(unit, project) and not has_own):
            reported.add(line)
            name = "cuda::" + "".join(member[1].split())
            yield LIBCUDACXX.at(unit, site.start, f"{name} is libcu++, which ROCm lacks. {_route(name)}", subject=name)


def _route(name: str) -> str:
    if "atomic" in name or "memory_order" in name or "thread_scope" in name:
        return "Use atomicAdd and its kin, or clang's __hip_atomic_ built-ins."
    if name.startswith("cuda::std::"):
        return f"Use {name.removeprefix('cuda::')}, which clang allows in device code where it is constexpr."
    return "Copy with plain loads and stores and use __syncthreads(), or install libhipcxx."
