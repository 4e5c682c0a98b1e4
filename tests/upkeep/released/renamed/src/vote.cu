#include <cuda_runtime.h>
__global__ void vote(int *out) { out[threadIdx.x] = __ballot_sync(0xffffffff, threadIdx.x & 1); }
