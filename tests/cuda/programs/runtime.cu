// What a program may take for granted of CUDA's runtime.
#include <cstdio>
#include <vector>

#define REPORT(what) printf(what " %d\n", cudaGetLastError() != cudaSuccess)

__global__ void idle() {}
__global__ void wait(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
}

struct Model {
  __device__ virtual double rate(int cell) = 0;
};
struct Table : Model {
  __device__ double rate(int cell) override {
    double work[400];
    for (int i = 0; i < 400; i++) work[i] = i * cell;
    return work[cell % 400] + work[cell * 7 % 400];
  }
};
__global__ void make(Model **model) { *model = new Table; }
__global__ void ask(Model **model, double *rate) { *rate = (*model)->rate(*rate); }

void last_errors(cudaStream_t stream) {
  idle<<<1, 2048>>>();
  cudaDeviceSynchronize();
  REPORT("after-a-call");
  REPORT("once-read");
  idle<<<1, 2048>>>();
  idle<<<1, 32>>>();
  REPORT("after-a-launch");
  void *memory;
  cudaMalloc(&memory, 1ull << 50);
  ::cudaMalloc(&memory, 8);
  printf("peeked %d\n", cudaPeekAtLastError() == cudaErrorMemoryAllocation);
  cudaFree(memory);
  REPORT("after-a-peek");
  wait<<<1, 1, 0, stream>>>(50000000);
  printf("busy %d\n", cudaStreamQuery(stream) == cudaErrorNotReady);
  REPORT("after-a-query");
}

void pageable_source(cudaStream_t stream) {
  float *field, last;
  cudaMalloc(&field, 8 * 64);
  std::vector<float> rows(8 * 8, 1.f);
  wait<<<1, 1, 0, stream>>>(50000000);
  cudaMemcpy2DAsync(field, 64, rows.data(), 32, 32, 8, cudaMemcpyHostToDevice, stream);
  rows.assign(8 * 8, 2.f);
  cudaStreamSynchronize(stream);
  cudaMemcpy(&last, field + 7 * 16 + 7, sizeof last, cudaMemcpyDeviceToHost);
  printf("copied %g\n", last);
}

void virtual_call() {
  Model **model;
  double *rate, value = 3;
  cudaMalloc(&model, sizeof *model);
  cudaMalloc(&rate, sizeof value);
  cudaMemcpy(rate, &value, sizeof value, cudaMemcpyHostToDevice);
  make<<<1, 1>>>(model);
  ask<<<1, 1>>>(model, rate);
  cudaMemcpy(&value, rate, sizeof value, cudaMemcpyDeviceToHost);
  printf("rate %g\n", value);
}

void properties() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("one-multiprocessor %d\n", device.sharedMemPerMultiprocessor < 2 * device.sharedMemPerBlockOptin);
  printf("small-blocks-fill-it %d\n", device.maxBlocksPerMultiProcessor * 256 >= device.maxThreadsPerMultiProcessor);
  printf("unified-addresses %d\n", device.unifiedAddressing != 0);
  printf("pitched-textures %d\n", device.maxTexture2DLinear[0] >= 4096 && device.maxTexture2DLinear[2] >= 16384);
}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  last_errors(stream);
  pageable_source(stream);
  virtual_call();
  properties();
}
