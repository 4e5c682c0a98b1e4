"""Dynamic parallelism: launches and runtime calls in device code."""

from collections.abc import Iterator

from porter.frontends.c.device_code import in_device_only_code
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import vendor_uses
from porter.vendors.project import Project

TRIGGERS = {"__global__", "__device__"}

DEVICE_LAUNCH = Rule(
    "MEAN104",
    "device-side-launch",
    Severity.MANUAL,
    why="AMD GPUs cannot launch kernels or call the runtime from device code.",
    before="__global__ void child();\n__global__ void parent() { child<<<1, 32>>>(); }",
    by_hand="Have the kernel record the work in a queue in global memory, and launch it from the host.",
)

# What CUDA's device runtime offers, under both spellings, so that a ported file is still reported.
_DEVICE_RUNTIME = {
    prefix + name
    for prefix in ("cuda", "hip")
    for name in "DeviceSynchronize Malloc Free MemcpyAsync MemsetAsync StreamCreateWithFlags StreamDestroy "
    "EventCreateWithFlags EventRecord StreamWaitEvent GetLastError PeekAtLastError GetErrorString GraphLaunch "
    "GetDevice DeviceGetAttribute".split()
}


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for launch in unit.launches:
        if in_device_only_code(unit, launch.opening.start, names_in(unit, project)):
            message = "AMD GPUs cannot launch a kernel from device code: launch it from the host"
            yield DEVICE_LAUNCH.at(unit, launch.opening.start, message, subject="device-side launch")
    for site in vendor_uses(unit, project, _DEVICE_RUNTIME):
        if in_device_only_code(unit, site.start, names_in(unit, project)):
            message = f"AMD GPUs cannot call {site.name} from device code: call it from the host"
            yield DEVICE_LAUNCH.at(unit, site.start, message, subject="device-side launch")
