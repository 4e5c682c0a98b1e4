/* NVML's usual queries, answered by HIP and by the files that AMD's driver keeps under /sys. They need no library.
   Devices are numbered as HIP numbers them. What the driver does not tell is NVML_ERROR_NOT_SUPPORTED. */
#ifdef __HIP_PLATFORM_AMD__
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef PORTER_PCI_DEVICES
#define PORTER_PCI_DEVICES "/sys/bus/pci/devices"
#endif
#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
typedef enum {
  NVML_SUCCESS = 0, NVML_ERROR_UNINITIALIZED = 1, NVML_ERROR_INVALID_ARGUMENT = 2, NVML_ERROR_NOT_SUPPORTED = 3,
  NVML_ERROR_NO_PERMISSION = 4, NVML_ERROR_NOT_FOUND = 6, NVML_ERROR_INSUFFICIENT_SIZE = 7,
  NVML_ERROR_DRIVER_NOT_LOADED = 9, NVML_ERROR_UNKNOWN = 999
} nvmlReturn_t;
typedef enum { NVML_TEMPERATURE_GPU = 0 } nvmlTemperatureSensors_t;
typedef enum { NVML_CLOCK_GRAPHICS = 0, NVML_CLOCK_SM = 1, NVML_CLOCK_MEM = 2 } nvmlClockType_t;
typedef struct nvmlDevice_st *nvmlDevice_t; /* HIP's number of the device, plus one */
typedef struct { unsigned long long total, free, used; } nvmlMemory_t;
typedef struct { unsigned gpu, memory; } nvmlUtilization_t;
typedef struct { char busIdLegacy[16]; unsigned domain, bus, device, pciDeviceId, pciSubSystemId; char busId[32]; } nvmlPciInfo_t;

static inline int porter_nvml_number(nvmlDevice_t device) { return (int)(size_t)device - 1; }
static inline nvmlReturn_t porter_nvml_status(hipError_t status) {
  return status == hipSuccess ? NVML_SUCCESS : status == hipErrorInvalidDevice ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_UNKNOWN;
}
static inline nvmlReturn_t porter_nvml_text(char *to, unsigned room, const char *text) {
  return (unsigned)snprintf(to, room, "%s", text) < room ? NVML_SUCCESS : NVML_ERROR_INSUFFICIENT_SIZE;
}
/* The number in the first of a device's files that matches a pattern. */
static inline nvmlReturn_t porter_nvml_read(nvmlDevice_t device, const char *pattern, unsigned long long *value) {
  char bus[32], path[512], text[32] = "", *letter, *end;
  glob_t found;
  FILE *file = NULL;
  const hipError_t status = hipDeviceGetPCIBusId(bus, sizeof bus, porter_nvml_number(device));
  if (status != hipSuccess) return porter_nvml_status(status);
  for (letter = bus; *letter; letter++) *letter = (char)tolower(*letter);
  snprintf(path, sizeof path, "%s/%s/%s", PORTER_PCI_DEVICES, bus, pattern);
  if (glob(path, 0, NULL, &found) == 0) file = fopen(found.gl_pathv[0], "r");
  globfree(&found);
  if (file && !fgets(text, sizeof text, file)) text[0] = 0;
  if (file) fclose(file);
  *value = strtoull(text, &end, 0);
  return end == text ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}
static inline nvmlReturn_t porter_nvml_scaled(nvmlDevice_t device, const char *pattern, unsigned unit, unsigned *result) {
  unsigned long long value = 0;
  const nvmlReturn_t status = porter_nvml_read(device, pattern, &value);
  *result = (unsigned)(value / unit);
  return status;
}

static inline nvmlReturn_t nvmlInit(void) { return hipInit(0) == hipSuccess ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED; }
static inline nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }
static inline const char *nvmlErrorString(nvmlReturn_t status) {
  return status == NVML_SUCCESS ? "Success" : status == NVML_ERROR_NOT_SUPPORTED ? "Not Supported" : "The query failed";
}
static inline nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned room) {
  int number = 0;
  char text[48];
  const hipError_t status = hipDriverGetVersion(&number);
  snprintf(text, sizeof text, "%d.%d.%d", number / 10000000, number / 100000 % 100, number % 100000);
  return status == hipSuccess ? porter_nvml_text(version, room, text) : porter_nvml_status(status);
}
static inline nvmlReturn_t nvmlDeviceGetCount(unsigned *count) { return porter_nvml_status(hipGetDeviceCount((int *)count)); }
static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
  unsigned count = 0;
  nvmlDeviceGetCount(&count);
  *device = (nvmlDevice_t)((size_t)index + 1);
  return index < count ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}
static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *bus, nvmlDevice_t *device) {
  int index;
  return hipDeviceGetByPCIBusId(&index, bus) == hipSuccess ? nvmlDeviceGetHandleByIndex(index, device) : NVML_ERROR_NOT_FOUND;
}
static inline nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
  *index = porter_nvml_number(device);
  return NVML_SUCCESS;
}
static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned room) {
  char text[256];
  const hipError_t status = hipDeviceGetName(text, sizeof text, porter_nvml_number(device));
  return status == hipSuccess ? porter_nvml_text(name, room, text) : porter_nvml_status(status);
}
static inline nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned room) {
  hipUUID id; /* on AMD, sixteen hexadecimal digits */
  char text[32];
  const hipError_t status = hipDeviceGetUuid(&id, porter_nvml_number(device));
  if (status != hipSuccess) return porter_nvml_status(status);
  snprintf(text, sizeof text, "GPU-%.16s", id.bytes);
  return porter_nvml_text(uuid, room, text);
}
static inline nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci) {
  unsigned maker, model, board_maker, board;
  const hipError_t status = hipDeviceGetPCIBusId(pci->busIdLegacy, sizeof pci->busIdLegacy, porter_nvml_number(device));
  if (status != hipSuccess) return porter_nvml_status(status);
  sscanf(pci->busIdLegacy, "%x:%x:%x", &pci->domain, &pci->bus, &pci->device);
  snprintf(pci->busId, sizeof pci->busId, "0000%s", pci->busIdLegacy);
  porter_nvml_scaled(device, "vendor", 1, &maker);
  porter_nvml_scaled(device, "device", 1, &model);
  porter_nvml_scaled(device, "subsystem_vendor", 1, &board_maker);
  porter_nvml_scaled(device, "subsystem_device", 1, &board);
  pci->pciDeviceId = model << 16 | maker, pci->pciSubSystemId = board << 16 | board_maker;
  return NVML_SUCCESS;
}
static inline nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  nvmlReturn_t status = porter_nvml_read(device, "mem_info_vram_total", &memory->total);
  if (status == NVML_SUCCESS) status = porter_nvml_read(device, "mem_info_vram_used", &memory->used);
  if (status == NVML_SUCCESS) memory->free = memory->total - memory->used;
  return status;
}
static inline nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
  const nvmlReturn_t status = porter_nvml_scaled(device, "gpu_busy_percent", 1, &rates->gpu);
  return status == NVML_SUCCESS ? porter_nvml_scaled(device, "mem_busy_percent", 1, &rates->memory) : status;
}
static inline nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *celsius) {
  (void)sensor;
  return porter_nvml_scaled(device, "hwmon/hwmon*/temp[12]_input", 1000, celsius);
}
static inline nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
  const nvmlReturn_t status = porter_nvml_scaled(device, "hwmon/hwmon*/power1_average", 1000, milliwatts);
  return status == NVML_SUCCESS ? status : porter_nvml_scaled(device, "hwmon/hwmon*/power1_input", 1000, milliwatts);
}
static inline nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *milliwatts) {
  return porter_nvml_scaled(device, "hwmon/hwmon*/power1_cap", 1000, milliwatts);
}
static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
  const char *file = clock == NVML_CLOCK_MEM ? "hwmon/hwmon*/freq2_input" : "hwmon/hwmon*/freq1_input";
  return porter_nvml_scaled(device, file, 1000000, megahertz);
}
static inline nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
  int kilohertz = 0;
  const hipDeviceAttribute_t rate = clock == NVML_CLOCK_MEM ? hipDeviceAttributeMemoryClockRate : hipDeviceAttributeClockRate;
  const hipError_t status = hipDeviceGetAttribute(&kilohertz, rate, porter_nvml_number(device));
  *megahertz = kilohertz / 1000;
  return porter_nvml_status(status);
}
#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlDeviceGetEnforcedPowerLimit nvmlDeviceGetPowerManagementLimit
#endif
