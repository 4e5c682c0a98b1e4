#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <string.h>

// Every call of ROCm 6 overwrites the last error with its own status.
inline hipError_t last_error;
inline hipError_t status(hipError_t error = hipSuccess) { return last_error = error; }
inline bool device_is(const char *name) { return !strcmp(getenv("DEVICE"), name); }
