"""NVML's queries are answered from HIP and from the driver's files, here a made-up device's."""

from porter.ir.findings import Severity
from tests.toolchains import hip_headers, run

MONITOR = """
    #include <nvml.h>
    #include <stdio.h>
    int main(void) {
      nvmlDevice_t gpu;
      nvmlMemory_t memory;
      nvmlPciInfo_t pci;
      unsigned celsius, milliwatts, megahertz;
      if (nvmlInit() || nvmlDeviceGetHandleByIndex(1, &gpu) || nvmlDeviceGetMemoryInfo(gpu, &memory)) return 1;
      if (nvmlDeviceGetTemperature(gpu, NVML_TEMPERATURE_GPU, &celsius) || nvmlDeviceGetPciInfo(gpu, &pci)) return 2;
      if (nvmlDeviceGetPowerUsage(gpu, &milliwatts)) return 3;
      if (nvmlDeviceGetClockInfo(gpu, NVML_CLOCK_SM, &megahertz) != NVML_ERROR_NOT_SUPPORTED) return 4;
      if (nvmlDeviceGetHandleByIndex(2, &gpu) != NVML_ERROR_INVALID_ARGUMENT) return 5;
      printf("%llu %u %u %s %x", memory.free, celsius, milliwatts, pci.busId, pci.bus);
      return nvmlShutdown();
    }
"""
TWO_GPUS = """
    #include <stdio.h>
    int hipInit(unsigned flags) { return 0; }
    int hipGetDeviceCount(int *count) { *count = 2; return 0; }
    int hipDeviceGetPCIBusId(char *text, int room, int gpu) { snprintf(text, room, "0000:C%d:00.0", gpu); return 0; }
"""
FILES = {
    "mem_info_vram_total": 68702699520,
    "mem_info_vram_used": 702699520,
    "hwmon/hwmon4/temp1_input": 41000,
    "hwmon/hwmon4/power1_input": 92000000,
}


def test_usual_queries(tree):
    tree.ported("monitor.c", MONITOR)
    tree.write("runtime.c", TWO_GPUS)
    for name, value in FILES.items():
        tree.write(f"pci/0000:c1:00.0/{name}", f"{value}\n")
    flags = ["-D__HIP_PLATFORM_AMD__", hip_headers(), '-DPORTER_PCI_DEVICES="pci"']
    run("gcc", *flags, "monitor.c", "runtime.c", "-o", "monitor")
    run("g++", *flags, "-fsyntax-only", "-x", "c++", "monitor.c")
    assert run("./monitor") == "68000000000 41 92000 00000000:C1:00.0 c1"


def test_other_functions_stay_manual_after_the_port(tree):
    tree.ported(
        "a.c",
        "#include <nvml.h>\n#define NVML_OK(x) x\nvoid f(nvmlDevice_t d) { NVML_OK(nvmlDeviceSetCpuAffinity(d)); }\n",
    )
    assert [each.subject for each in tree.findings() if each.severity is Severity.MANUAL] == [
        "nvmlDeviceSetCpuAffinity"
    ]
