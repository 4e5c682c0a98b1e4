#include "../porter_hip.h"
#include <hip/hip_runtime.h>
__global__ void shift(int *out) { out[threadIdx.x] = porter_shfl_down_sync(0xffffffff, (int)threadIdx.x % porter_warp_size, 1); }
float at_least_one(float x) { return max(x, 1.f); }
void reset() { cudaCtxResetPersistingL2Cache(); }
