// Fetches from plain memory through texture objects, which needs no texture hardware.
#include <cstdio>
#include <cstring>

__global__ void fetch(cudaTextureObject_t pairs, cudaTextureObject_t shorts, cudaTextureObject_t halves, float *out) {
  for (int i = 0; i < 6; i++) {
    const int2 pair = tex1Dfetch<int2>(pairs, i - 1);
    out[3 * i] = pair.x - 0.5f * pair.y;
    out[3 * i + 1] = tex1Dfetch<float>(shorts, 3 * i);
    tex1Dfetch(out + 3 * i + 2, halves, 3 * i);
  }
}

cudaTextureObject_t over(void *memory, cudaChannelFormatDesc format, cudaTextureReadMode mode) {
  cudaResourceDesc source;
  memset(&source, 0, sizeof source);
  source.resType = cudaResourceTypeLinear;
  source.res.linear.devPtr = memory;
  source.res.linear.desc = format;
  source.res.linear.sizeInBytes = 32;
  cudaTextureDesc how;
  memset(&how, 0, sizeof how);
  how.readMode = mode;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &source, &how, NULL);
  return texture;
}

int main() {
  const short numbers[16] = {-32768, 0, 5, 15360, -1, -1, -16384, 3, 7, 14000, 9, 0, 17000, 1, 2, 16500};
  void *memory;
  float *out, read[18];
  cudaMalloc(&memory, sizeof numbers);
  cudaMalloc(&out, sizeof read);
  cudaMemcpy(memory, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  const cudaTextureObject_t pairs = over(memory, cudaCreateChannelDesc<int2>(), cudaReadModeElementType);
  const cudaTextureObject_t shorts = over(memory, cudaCreateChannelDesc<short>(), cudaReadModeNormalizedFloat);
  const cudaTextureObject_t halves = over(memory, cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat), cudaReadModeElementType);
  fetch<<<1, 1>>>(pairs, shorts, halves, out);
  cudaMemcpy(read, out, sizeof read, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 6; i++) printf("fetch%d %.0f %.4f %.4f\n", i, read[3 * i], read[3 * i + 1], read[3 * i + 2]);
}
