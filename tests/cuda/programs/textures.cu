// Samples textures of each shape, filter and address mode, inside and outside their bounds.
#include <cstdio>
#include <cstring>
#include <vector>
#ifndef SAMPLES
#define SAMPLES 12
#endif

enum Shape { line, plane, volume, lines, planes, pitched };
constexpr int width = 24, height = 5, depth = 3;
struct Job {
  cudaTextureObject_t texture;
  Shape shape;
  float3 at[SAMPLES];
  float value[SAMPLES];
};

__device__ float sum(float v) { return v; }
__device__ float sum(float4 v) { return (v.x + v.y + v.z + v.w) / 4; }
template <class T> __global__ void sample(Job *job) {
  for (int i = 0; i < SAMPLES; i++) {
    const float3 at = job->at[i];
    T value;
    if (job->shape == line) value = tex1D<T>(job->texture, at.x);
    else if (job->shape == volume) value = tex3D<T>(job->texture, at.x, at.y, at.z);
    else if (job->shape == lines) value = tex1DLayered<T>(job->texture, at.x, i % 4);
    else if (job->shape == planes) tex2DLayered(&value, job->texture, at.x, at.y, i % 4);
    else value = tex2D<T>(job->texture, at.x, at.y);
    job->value[i] = sum(value);
  }
}

static unsigned state = 1;
static float uniform() {
  state = state * 1664525u + 1013904223u;
  return (state >> 8) / 16777216.f;
}

// Stored numbers read as 0 to 1. Rows of 24 texels suit NVIDIA's pitch, and not AMD's.
template <class Stored> cudaResourceDesc resource(Shape shape, int channels, float scale) {
  const int bits = 8 * sizeof(Stored), more = channels == 4 ? bits : 0, row = width * channels * sizeof(Stored);
  const cudaChannelFormatKind kind = scale == 1 ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, more, more, more, kind);
  std::vector<Stored> texels(width * height * depth * channels);
  for (Stored &texel : texels) texel = uniform() * scale;
  cudaResourceDesc source;
  memset(&source, 0, sizeof source);
  if (shape == pitched) {
    source.resType = cudaResourceTypePitch2D;
    cudaMalloc(&source.res.pitch2D.devPtr, row * height);
    cudaMemcpy(source.res.pitch2D.devPtr, texels.data(), row * height, cudaMemcpyHostToDevice);
    source.res.pitch2D.desc = format;
    source.res.pitch2D.width = width;
    source.res.pitch2D.height = height;
    source.res.pitch2D.pitchInBytes = row;
    return source;
  }
  const int rows = shape == line || shape == lines ? 0 : height, slices = shape >= volume ? depth : 0;
  source.resType = cudaResourceTypeArray;
  cudaMalloc3DArray(&source.res.array.array, &format, make_cudaExtent(width, rows, slices), shape >= lines ? cudaArrayLayered : 0);
  cudaMemcpy3DParms copy;
  memset(&copy, 0, sizeof copy);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), row, width, rows ? rows : 1);
  copy.dstArray = source.res.array.array;
  copy.extent = make_cudaExtent(width, rows ? rows : 1, slices ? slices : 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return source;
}

template <class Stored, class Read> void sweep(const char *type, float scale) {
  const cudaTextureAddressMode wrap = cudaAddressModeWrap, clamp = cudaAddressModeClamp;
  const cudaTextureAddressMode mirror = cudaAddressModeMirror, border = cudaAddressModeBorder;
  const cudaTextureAddressMode modes[][3] = {{border, border, border}, {wrap, clamp, mirror}, {mirror, border, wrap}, {clamp, wrap, border}};
  Job job, *on_device;
  cudaMalloc(&on_device, sizeof job);
  for (int shape = line; shape <= pitched; shape++) {
    const cudaResourceDesc source = resource<Stored>(Shape(shape), sizeof(Read) / sizeof(float), scale);
    for (int choice = 0; choice < 16; choice++) {
      if (scale != 1 && choice % 5) continue;
      cudaTextureDesc how;
      memset(&how, 0, sizeof how);
      memcpy(how.addressMode, modes[choice / 4], sizeof how.addressMode);
      how.filterMode = choice & 1 ? cudaFilterModeLinear : cudaFilterModePoint;
      how.normalizedCoords = choice >> 1 & 1;
      how.readMode = scale == 1 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
      how.borderColor[0] = choice / 4 == 2 ? 0.6f : 0;
      job.shape = Shape(shape);
      for (float3 &at : job.at) {
        at.x = (1.6f * uniform() - 0.3f) * (how.normalizedCoords ? 1 : width);
        at.y = (1.6f * uniform() - 0.3f) * (how.normalizedCoords ? 1 : height);
        at.z = (1.6f * uniform() - 0.3f) * (how.normalizedCoords ? 1 : depth);
      }
      printf("%s-shape%d-choice%d", type, shape, choice);
      if (cudaCreateTextureObject(&job.texture, &source, &how, NULL) != cudaSuccess) {
        printf(" refused\n");
        continue;
      }
      cudaMemcpy(on_device, &job, sizeof job, cudaMemcpyHostToDevice);
      sample<Read><<<1, 1>>>(on_device);
      cudaMemcpy(&job, on_device, sizeof job, cudaMemcpyDeviceToHost);
      cudaTextureDesc told;
      cudaGetTextureObjectTextureDesc(&told, job.texture);
      printf(" %d", told.filterMode == how.filterMode && cudaDestroyTextureObject(job.texture) == cudaSuccess);
      for (float value : job.value) printf(" %.4f", value);
      printf("\n");
    }
  }
}

int main() {
  sweep<float, float>("float", 1);
  sweep<unsigned char, float4>("uchar4", 255);
}
