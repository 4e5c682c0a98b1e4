// ROCm 6's arrays, textures and surfaces on gfx90a: what it refuses, and how it reads the rest.
#include <math.h>

#include <algorithm>

#include "status.h"

struct hipArray {
  char *data;
  hipChannelFormatDesc format;
  hipExtent extent;
  unsigned flags;
  size_t pitch;

  int texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  int size(int axis) const { return std::max<int>(1, axis == 0 ? extent.width : axis == 1 ? extent.height : extent.depth); }
  char *at(int x, int y, int z) const { return data + (z * size(1) + y) * pitch + x * texel_bytes(); }
};

// The device reads the descriptor at the start of a texture object, and nothing after it.
struct Descriptor {
  hipArray *array;
  hipTextureAddressMode mode;
  bool is_linear, is_normalised, reads_fractions;
};
struct __hip_texture {
  union {
    Descriptor descriptor;
    unsigned words[HIP_TEXTURE_OBJECT_SIZE_DWORD];
  };
  void *image;
  hipTextureDesc how;
};

namespace {
typedef float Floats __attribute__((ext_vector_type(4)));
typedef float FloatPair __attribute__((ext_vector_type(2)));
typedef int Ints __attribute__((ext_vector_type(4)));
typedef int IntPair __attribute__((ext_vector_type(2)));

Floats load(const Descriptor *image, int x, int y, int z) {
  const hipArray &array = *image->array;
  Ints raw = 0;
  for (int channel = 0; channel < array.texel_bytes() * 8 / array.format.x; channel++) {
    int value = 0;
    memcpy(&value, array.at(x, y, z) + channel * array.format.x / 8, array.format.x / 8);
    raw[channel] = value;
  }
  return image->reads_fractions ? __builtin_convertvector(raw, Floats) / float((1 << array.format.x) - 1) : (Floats)raw;
}

void store(const Descriptor *image, int x, int y, int z, Floats texel) {
  const hipArray &array = *image->array;
  for (int channel = 0; channel < array.texel_bytes() * 8 / array.format.x; channel++) {
    const int value = ((Ints)texel)[channel];
    memcpy(array.at(x, y, z) + channel * array.format.x / 8, &value, array.format.x / 8);
  }
}

// -1 stands for the border, which is always black.
int addressed(int index, int size, hipTextureAddressMode mode) {
  const int cycle = (index % (2 * size) + 2 * size) % (2 * size);
  if (mode == hipAddressModeWrap) return cycle % size;
  if (mode == hipAddressModeMirror) return std::min(cycle, 2 * size - 1 - cycle);
  return mode == hipAddressModeClamp ? std::clamp(index, 0, size - 1) : index < 0 || index >= size ? -1 : index;
}

Floats sample(const Descriptor *image, int axes, Floats at, int layer = 0) {
  Floats sum = 0;
  for (int corner = 0; corner < (image->is_linear ? 1 << axes : 1); corner++) {
    int index[3] = {0, 0, std::clamp(layer, 0, image->array->size(2) - 1)};
    float weight = 1;
    for (int axis = 0; axis < axes; axis++) {
      const int size = image->array->size(axis), is_upper = corner >> axis & 1;
      const float x = at[axis] * (image->is_normalised ? size : 1) - (image->is_linear ? 0.5f : 0);
      index[axis] = addressed(floorf(x) + is_upper, size, image->mode);
      if (image->is_linear) weight *= is_upper ? x - floorf(x) : 1 - (x - floorf(x));
    }
    if (*std::min_element(index, index + 3) >= 0) sum += weight * load(image, index[0], index[1], index[2]);
  }
  return sum;
}
}  // namespace

extern "C" {
hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) { return {x, y, z, w, kind}; }
hipError_t hipMalloc3DArray(hipArray_t *made, const hipChannelFormatDesc *format, hipExtent extent, unsigned flags) {
  hipArray *array = *made = new hipArray{nullptr, *format, extent, flags};
  array->pitch = extent.width * array->texel_bytes();
  array->data = new char[array->pitch * array->size(1) * array->size(2)]();
  return status();
}
hipError_t hipMallocArray(hipArray_t *made, const hipChannelFormatDesc *format, size_t width, size_t height, unsigned flags) {
  return hipMalloc3DArray(made, format, {width, height, 0}, flags);
}
hipError_t hipArrayGetInfo(hipChannelFormatDesc *format, hipExtent *extent, unsigned *flags, hipArray_t array) {
  return *format = array->format, *extent = array->extent, *flags = array->flags, status();
}
hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy) {
  return memcpy(copy->dstArray->data, copy->srcPtr.ptr, copy->srcPtr.pitch * copy->extent.height * copy->extent.depth), status();
}
hipError_t hipMemcpy2DToArray(hipArray_t to, size_t, size_t, const void *from, size_t pitch, size_t, size_t height, hipMemcpyKind) {
  return memcpy(to->data, from, pitch * height), status();
}

hipError_t hipCreateTextureObject(hipTextureObject_t *made, const hipResourceDesc *source, const hipTextureDesc *how, const hipResourceViewDesc *) {
  const bool is_linear = how->filterMode == hipFilterModeLinear;
  if (device_is("gfx942") || how->maxAnisotropy || how->mipmapLevelBias) return status(hipErrorNotSupported);
  hipArray *array = source->res.array.array;
  if (source->resType == hipResourceTypePitch2D) {
    const auto &rows = source->res.pitch2D;
    if (rows.pitchInBytes % 256) return status(hipErrorInvalidValue);
    array = new hipArray{static_cast<char *>(rows.devPtr), rows.desc, {rows.width, rows.height, 0}, 0, rows.pitchInBytes};
  } else if (array->extent.depth && is_linear) {
    return status(hipErrorNotSupported);
  }
  hipTextureAddressMode mode = how->addressMode[0];  // for every axis
  if (!how->normalizedCoords && mode != hipAddressModeBorder) mode = hipAddressModeClamp;
  const Descriptor descriptor = {array, mode, is_linear, how->normalizedCoords != 0, how->readMode == hipReadModeNormalizedFloat};
  return *made = new __hip_texture{{descriptor}, array, *how}, status();
}
hipError_t hipGetTextureObjectTextureDesc(hipTextureDesc *how, hipTextureObject_t texture) { return *how = texture->how, status(); }
hipError_t hipDestroyTextureObject(hipTextureObject_t texture) { return delete texture, status(); }
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *made, const hipResourceDesc *source) {
  return *made = hipSurfaceObject_t(new Descriptor{source->res.array.array}), status();
}

Floats __ockl_image_sample_1D(Descriptor *image, void *, float x) { return sample(image, 1, x); }
Floats __ockl_image_sample_2D(Descriptor *image, void *, FloatPair at) { return sample(image, 2, at.xyyy); }
Floats __ockl_image_sample_3D(Descriptor *image, void *, Floats at) { return sample(image, 3, at); }
Floats __ockl_image_sample_1Da(Descriptor *image, void *, FloatPair at) { return sample(image, 1, at.xxxx, at.y); }
Floats __ockl_image_sample_2Da(Descriptor *image, void *, Floats at) { return sample(image, 2, at, at.z); }
Floats __ockl_image_load_1Da(Descriptor *image, IntPair at) { return load(image, at.x, 0, at.y); }
Floats __ockl_image_load_2Da(Descriptor *image, Ints at) { return load(image, at.x, at.y, at.z); }
void __ockl_image_store_1Da(Descriptor *image, IntPair at, Floats texel) { store(image, at.x, 0, at.y, texel); }
void __ockl_image_store_2Da(Descriptor *image, Ints at, Floats texel) { store(image, at.x, at.y, at.z, texel); }

// There are no mipmap levels, so each is the first layer.
Floats __ockl_image_load_lod_1D(Descriptor *image, int x, int) { return load(image, x, 0, 0); }
Floats __ockl_image_load_lod_2D(Descriptor *image, IntPair at, int) { return load(image, at.x, at.y, 0); }
void __ockl_image_store_lod_1D(Descriptor *image, int x, int, Floats texel) { store(image, x, 0, 0, texel); }
void __ockl_image_store_lod_2D(Descriptor *image, IntPair at, int, Floats texel) { store(image, at.x, at.y, 0, texel); }

// HSA's codes for the size of a channel and for the number of channels.
#define FORMAT_QUERIES(shape) \
  int __ockl_image_channel_data_type_##shape(Descriptor *image) { return 8 + image->array->format.x / 16; } \
  int __ockl_image_channel_order_##shape(Descriptor *image) { return image->array->format.w ? 8 : image->array->format.y ? 3 : 1; }
FORMAT_QUERIES(1D)
FORMAT_QUERIES(2D)
}
