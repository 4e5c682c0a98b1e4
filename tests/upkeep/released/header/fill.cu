#include "porter_hip.h"
#ifndef __HIP_PLATFORM_AMD__
#include <cuda_runtime.h>
#endif
__global__ void fill() {}
int main() { fill<<<1, 1>>>(); return cudaDeviceSynchronize() != cudaSuccess; }
