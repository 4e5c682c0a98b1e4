/* porter: needs runtime/error_memory */
/* A texture that the GPU would refuse or misread gets a record of porter's in place of HIP's object, and is then
   read in software. All others are HIP's own. */
#ifdef __HIP_PLATFORM_AMD__
#include <string.h>
#define PORTER_TEXTURE_MARK 0x706f72746572ffffull /* HIP's object has a pointer in this place */
typedef struct porter_texture {
  unsigned descriptors[HIP_TEXTURE_OBJECT_SIZE_DWORD]; /* a copy of those of `texels` */
  unsigned long long mark;
  hipTextureObject_t texels; /* gives an array's single texels; null for plain memory */
  const char *memory;
  size_t pitch;
  int size[3];
  hipChannelFormatDesc format;
  hipTextureDesc how;
  hipResourceDesc source;
} porter_texture;

static inline porter_texture *porter_software_texture(hipTextureObject_t object) {
  porter_texture *texture = (porter_texture *)object;
  return texture && texture->mark == PORTER_TEXTURE_MARK ? texture : NULL;
}

/* Fills in the layout, and returns the number of axes that have an address mode. */
static inline int porter_measure_texture(porter_texture *texture) {
  const hipResourceDesc *source = &texture->source;
  hipExtent extent = {0, 0, 0};
  unsigned flags = 0;
  if (source->resType == hipResourceTypeArray) {
    if (hipArrayGetInfo(&texture->format, &extent, &flags, source->res.array.array) != hipSuccess) return 0;
  } else if (source->resType == hipResourceTypePitch2D) {
    texture->memory = (const char *)source->res.pitch2D.devPtr;
    texture->format = source->res.pitch2D.desc;
    texture->pitch = source->res.pitch2D.pitchInBytes;
    extent = make_hipExtent(source->res.pitch2D.width, source->res.pitch2D.height, 0);
  } else if (source->resType == hipResourceTypeLinear) {
    const hipChannelFormatDesc format = texture->format = source->res.linear.desc;
    const int bits = format.x + format.y + format.z + format.w;
    texture->memory = (const char *)source->res.linear.devPtr;
    extent.width = bits ? source->res.linear.sizeInBytes * 8 / bits : 0;
  }
  texture->size[0] = (int)extent.width;
  texture->size[1] = (int)extent.height;
  texture->size[2] = (int)extent.depth;
  if (!extent.width || source->resType == hipResourceTypeLinear || (flags & hipArrayCubemap)) return 0;
  return !extent.height ? 1 : !extent.depth || (flags & hipArrayLayered) ? 2 : 3;
}

static inline int porter_needs_software(const porter_texture *texture, int axes, int device) {
  const hipTextureDesc *how = &texture->how;
  hipDeviceProp_t gpu;
  int axis, has_images;
  if (hipDeviceGetAttribute(&has_images, hipDeviceAttributeImageSupport, device) != hipSuccess) return 0;
  if (!has_images) return texture->memory != NULL;
  if (!axes) return 0;
  if (axes == 1 && how->filterMode == hipFilterModeLinear && how->addressMode[1] == hipAddressModeBorder) {
    return 1; /* see tex1D */
  }
  for (axis = 0; axis < axes; axis++) {
    if (how->addressMode[axis] != how->addressMode[0]) return 1; /* AMD has one mode for all axes */
  }
  for (axis = 0; axis < 4; axis++) { /* and its border is black */
    if (how->addressMode[0] == hipAddressModeBorder && (how->borderColor[axis] < 0 || how->borderColor[axis] > 0)) return 1;
  }
  if (hipGetDeviceProperties(&gpu, device) != hipSuccess) return 0;
  if (texture->memory) {
    return texture->pitch % gpu.texturePitchAlignment || texture->size[0] >= gpu.maxTexture2D[0] ||
           texture->size[1] >= gpu.maxTexture2D[1];
  }
  return texture->size[2] && how->filterMode == hipFilterModeLinear && !strncmp(gpu.gcnArchName, "gfx90a", 6);
}

static inline hipError_t porter_cudaCreateTextureObject(hipTextureObject_t *made, const hipResourceDesc *source,
                                                        const hipTextureDesc *how, const struct hipResourceViewDesc *view) {
  porter_texture texture;
  hipTextureDesc single;
  hipError_t error;
  int axis, axes, device;
  porter_keep_error();
  if (!made || !source || !how || source->resType == hipResourceTypeMipmappedArray || hipGetDevice(&device) != hipSuccess) {
    return hipCreateTextureObject(made, source, how, view);
  }
  memset(&texture, 0, sizeof texture);
  texture.source = *source;
  texture.how = *how;
  texture.how.maxAnisotropy = 0; /* AMD refuses these two, which mean nothing without mipmaps */
  texture.how.mipmapLevelBias = 0;
  for (axis = 0; axis < 3 && !how->normalizedCoords; axis++) { /* only normalised coordinates wrap or mirror */
    if (how->addressMode[axis] != hipAddressModeBorder) texture.how.addressMode[axis] = hipAddressModeClamp;
  }
  axes = porter_measure_texture(&texture);
  if (!porter_needs_software(&texture, axes, device)) return hipCreateTextureObject(made, source, &texture.how, view);

  if (!texture.memory) {
    single = texture.how;
    single.filterMode = hipFilterModePoint;
    single.normalizedCoords = 0;
    single.addressMode[0] = single.addressMode[1] = single.addressMode[2] = hipAddressModeClamp;
    if ((error = hipCreateTextureObject(&texture.texels, source, &single, view)) != hipSuccess) return error;
    memcpy(texture.descriptors, (const void *)texture.texels, sizeof texture.descriptors);
  }
  texture.mark = PORTER_TEXTURE_MARK;
  error = hipHostMalloc((void **)made, sizeof texture, hipHostMallocPortable | hipHostMallocNonCoherent);
  if (error == hipSuccess) memcpy((void *)*made, &texture, sizeof texture);
  return error;
}

static inline hipError_t porter_cudaDestroyTextureObject(hipTextureObject_t object) {
  porter_texture *texture = porter_software_texture(object);
  porter_keep_error();
  if (!texture) return hipDestroyTextureObject(object);
  if (texture->texels) (void)hipDestroyTextureObject(texture->texels);
  return hipHostFree(texture);
}
static inline hipError_t porter_cudaGetTextureObjectTextureDesc(hipTextureDesc *how, hipTextureObject_t object) {
  porter_keep_error();
  if (!porter_software_texture(object)) return hipGetTextureObjectTextureDesc(how, object);
  *how = porter_software_texture(object)->how;
  return hipSuccess;
}
static inline hipError_t porter_cudaGetTextureObjectResourceDesc(hipResourceDesc *source, hipTextureObject_t object) {
  porter_keep_error();
  if (!porter_software_texture(object)) return hipGetTextureObjectResourceDesc(source, object);
  *source = porter_software_texture(object)->source;
  return hipSuccess;
}
static inline hipError_t porter_cudaGetTextureObjectResourceViewDesc(struct hipResourceViewDesc *view, hipTextureObject_t object) {
  const porter_texture *texture = porter_software_texture(object);
  porter_keep_error();
  return hipGetTextureObjectResourceViewDesc(view, texture ? texture->texels : object);
}
#else
#define porter_cudaCreateTextureObject cudaCreateTextureObject
#define porter_cudaDestroyTextureObject cudaDestroyTextureObject
#define porter_cudaGetTextureObjectTextureDesc cudaGetTextureObjectTextureDesc
#define porter_cudaGetTextureObjectResourceDesc cudaGetTextureObjectResourceDesc
#define porter_cudaGetTextureObjectResourceViewDesc cudaGetTextureObjectResourceViewDesc
#endif
