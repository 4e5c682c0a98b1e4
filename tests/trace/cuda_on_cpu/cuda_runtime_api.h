// Enough of CUDA to run simple kernels on the CPU, one thread after the other. Fresh memory holds noise.
#pragma once
#include <map>
#include <stdlib.h>
#include <string.h>
#define CUDART_VERSION 12050
#define __global__

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorInvalidConfiguration = 9 };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDefault, cudaEnableDefault };
struct float3 { float x, y, z; };
struct dim3 { unsigned x; dim3(unsigned x = 1) : x(x) {} };
inline dim3 blockIdx, blockDim, threadIdx;
inline cudaError_t last_error;
inline std::map<const char *, size_t> allocations;

template <class Value> cudaError_t cudaMalloc(Value **pointer, size_t bytes) {
  *pointer = (Value *)memset(malloc(bytes), (int)((size_t)&bytes >> 12) | 1, bytes);
  allocations[(const char *)*pointer] = bytes;
  return cudaSuccess;
}
inline cudaError_t cudaMemset(void *to, int byte, size_t bytes) { return memset(to, byte, bytes), cudaSuccess; }
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, int) { return memcpy(to, from, bytes), cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaPeekAtLastError() { return last_error; }
inline cudaError_t cudaGetLastError() { cudaError_t error = last_error; return last_error = cudaSuccess, error; }

inline int address_range(const char **start, size_t *bytes, const char *pointer) {
  for (auto [first, size] : allocations)
    if (first <= pointer && pointer < first + size) return *start = first, *bytes = size, 0;
  return 1;
}
inline cudaError_t cudaGetDriverEntryPointByVersion(const char *, void **function, int, int, void *) {
  return *function = (void *)address_range, cudaSuccess;
}

// The tests write `kernel<<<grid, block>>>` as `kernel * Launch(grid, block)`, in parentheses.
struct Launch {
  dim3 grid, block;
  Launch(dim3 grid, dim3 block, int = 0, int = 0) : grid(grid), block(block) {}
};
template <class... Parameters> auto operator*(void (*kernel)(Parameters...), Launch launch) {
  return [=](Parameters... arguments) {
    if (launch.block.x > 1024) return (void)(last_error = cudaErrorInvalidConfiguration);
    blockDim = launch.block;
    for (blockIdx.x = 0; blockIdx.x < launch.grid.x; blockIdx.x++)
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) kernel(arguments...);
  };
}
