// Each way in which a launch reaches its data.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define N 6000
#define T float
#define gpuMalloc cudaMalloc
#define CHECK(call) do { if ((call) != cudaSuccess) exit(3); } while (0)
#define LAUNCH(kernel, ...) kernel<<<(N + 255) / 256, 256>>>(__VA_ARGS__)
#define INDEX(i) int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= N) return

struct Particle { float3 position; int cell; double mass; };
struct Fields { int size; double *density; };

extern "C" __global__ void ramp(T *values, const int *unused, T slope) { INDEX(i); values[i] = slope * i; }
extern "C" __global__ void place(Particle *particles) { INDEX(i); particles[i].cell = i / 10; particles[i].mass = 1.5 * i; }
extern "C" __global__ void by_value(Fields fields) { INDEX(i); fields.density[i] += 2.5; }
extern "C" __global__ void by_pointer(Fields *fields) { INDEX(i); fields->density[i] *= 3.5; }
extern "C" __global__ void number(int *order) { INDEX(i); order[i] = (7 * i) % N; }
extern "C" __global__ void halve(T *values) { INDEX(i); if (i > 0) values[i] = 0.5f * (i % 9); }

int main() {
  T *values, *part, *host = (T *)malloc(N * sizeof(T));
  Particle *particles;
  Fields fields = {N, NULL}, *on_device;
  int *order, launches = 0;
  CHECK(cudaMalloc((void **)&values, N * sizeof(T)));
  CHECK(gpuMalloc(&part, N * sizeof(T)));
  CHECK(cudaMalloc(&particles, N * sizeof(Particle)));
  CHECK(cudaMalloc(&fields.density, N * sizeof(double)));
  CHECK(cudaMalloc(&on_device, sizeof(Fields)));
  CHECK(cudaMalloc(&order, N * sizeof(int)));
  CHECK(cudaMemset(particles, 0, N * sizeof(Particle)));
  CHECK(cudaMemcpy(on_device, &fields, sizeof fields, cudaMemcpyHostToDevice));
  dim3 grid((N + 255) / 256);
  for (int step = 0; step < 20; step++) ramp<<<grid, 256>>>(values, NULL, ++launches);
  place<<<grid, 256>>>(particles);
  by_value<<<grid, 256>>>(fields);
  by_pointer<<<grid, 256, 0, 0>>>(on_device);
  LAUNCH(number, order);
  halve<<<grid, 256>>>(part);
  CHECK(cudaMemcpy(host, values, N * sizeof(T), cudaMemcpyDeviceToHost));
  printf("%d %g\n", launches, host[3]);
}
