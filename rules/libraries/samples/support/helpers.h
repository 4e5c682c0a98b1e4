/* What codes usually take from the helper headers of NVIDIA's samples, which ROCm does not have. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EXIT_WAIVED 2
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifdef __cplusplus
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>
inline const char *_cudaGetErrorEnum(hipError_t status) { return hipGetErrorName(status); }
template <class Status> const char *_cudaGetErrorEnum(Status) { return "a library's error"; }
template <class Status> void porter_check(Status status, const char *what, const char *file, int line) {
  if (!status) return;
  fprintf(stderr, "%s:%d: %s: %s (%d)\n", file, line, what, _cudaGetErrorEnum(status), (int)status);
  exit(EXIT_FAILURE);
}
#define checkCudaErrors(call) porter_check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(what) porter_check(hipGetLastError(), (what), __FILE__, __LINE__)

/* The lanes of a compute unit, which is what a multiprocessor is on AMD. */
inline int _ConvertSMVer2Cores(int major, int minor) {
#ifdef __HIP_PLATFORM_AMD__
  return (void)major, (void)minor, 64;
#else
  if (major == 3) return 192;
  return major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128;
#endif
}
inline int gpuDeviceInit(int device) {
  device = device < 0 ? 0 : device;
  checkCudaErrors(hipSetDevice(device));
  return device;
}
inline int gpuGetMaxGflopsDeviceId() {
  int count = 0, best = 0;
  double fastest = 0;
  checkCudaErrors(hipGetDeviceCount(&count));
  for (int device = 0; device < count; device++) {
    int units = 0, clock = 0;
    checkCudaErrors(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    checkCudaErrors(hipDeviceGetAttribute(&clock, hipDeviceAttributeClockRate, device));
    if ((double)units * clock > fastest) fastest = (double)units * clock, best = device;
  }
  return best;
}

/* What follows an option's name on the command line, as in -name=value; null if the option is not there. */
inline const char *porter_option(int argc, const char **argv, const char *name) {
  const char *found = 0;
  for (int index = 1; index < argc; index++) {
    const char *word = argv[index] + strspn(argv[index], "-");
    const size_t length = strcspn(word, "=");
    if (length == strlen(name) && !strncasecmp(word, name, length)) found = word + length + (word[length] == '=');
  }
  return found;
}
inline bool checkCmdLineFlag(int argc, const char **argv, const char *name) { return porter_option(argc, argv, name); }
inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name) {
  const char *value = porter_option(argc, argv, name);
  return value ? atoi(value) : 0;
}
inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name) {
  const char *value = porter_option(argc, argv, name);
  return value ? (float)atof(value) : 0;
}
inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value) {
  return (*value = const_cast<char *>(porter_option(argc, argv, name))) != 0;
}
inline int findCudaDevice(int argc, const char **argv) {
  const char *named = porter_option(argc, argv, "device");
  return gpuDeviceInit(named ? atoi(named) : gpuGetMaxGflopsDeviceId());
}

/* A stopwatch, in milliseconds. */
class StopWatchInterface {
  typedef std::chrono::steady_clock Clock;
  Clock::time_point started;
  float total = 0;
  int laps = 0;
  bool running = false;

 public:
  void start() { started = Clock::now(), running = true; }
  void stop() { total = getTime(), laps++, running = false; }
  void reset() { started = Clock::now(), total = 0, laps = 0; }
  float getTime() { return total + (running ? std::chrono::duration<float, std::milli>(Clock::now() - started).count() : 0); }
  float getAverageTime() { return laps ? total / laps : 0; }
};
inline bool sdkCreateTimer(StopWatchInterface **timer) { return (*timer = new StopWatchInterface) != 0; }
inline bool sdkDeleteTimer(StopWatchInterface **timer) { return delete *timer, *timer = 0, true; }
inline bool sdkStartTimer(StopWatchInterface **timer) { if (*timer) (*timer)->start(); return true; }
inline bool sdkStopTimer(StopWatchInterface **timer) { if (*timer) (*timer)->stop(); return true; }
inline bool sdkResetTimer(StopWatchInterface **timer) { if (*timer) (*timer)->reset(); return true; }
inline float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0; }
#endif
#endif
