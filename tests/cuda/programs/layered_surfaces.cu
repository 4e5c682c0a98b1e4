// Writes each layer of a layered surface, and reads it back in a later launch.
#include <cstdio>
#include <cstring>

__global__ void stamp(cudaSurfaceObject_t planes, cudaSurfaceObject_t lines) {
  for (int layer = 0; layer < 3; layer++) {
    surf2DLayeredwrite(1.5f + layer, planes, 2 * sizeof(float), 1, layer);
    surf1DLayeredwrite(make_short2(layer, -7), lines, 3 * sizeof(short2), layer, cudaBoundaryModeTrap);
  }
}
__global__ void look(cudaSurfaceObject_t planes, cudaSurfaceObject_t lines, float *out) {
  for (int layer = 0; layer < 3; layer++) {
    surf2DLayeredread(out + 2 * layer, planes, 2 * sizeof(float), 1, layer);
    const short2 pair = surf1DLayeredread<short2>(lines, 3 * sizeof(short2), layer);
    out[2 * layer + 1] = pair.x * 100 + pair.y;
  }
}

cudaSurfaceObject_t layered(cudaChannelFormatDesc format, int height) {
  cudaResourceDesc source;
  memset(&source, 0, sizeof source);
  source.resType = cudaResourceTypeArray;
  cudaMalloc3DArray(&source.res.array.array, &format, make_cudaExtent(4, height, 3), cudaArrayLayered | cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &source);
  return surface;
}

int main() {
  const cudaSurfaceObject_t planes = layered(cudaCreateChannelDesc<float>(), 2);
  const cudaSurfaceObject_t lines = layered(cudaCreateChannelDesc<short2>(), 0);
  float *out, read[6];
  cudaMalloc(&out, sizeof read);
  stamp<<<1, 1>>>(planes, lines);
  look<<<1, 1>>>(planes, lines, out);
  cudaMemcpy(read, out, sizeof read, cudaMemcpyDeviceToHost);
  for (int layer = 0; layer < 3; layer++) printf("layer%d %g %g\n", layer, read[2 * layer], read[2 * layer + 1]);
}
