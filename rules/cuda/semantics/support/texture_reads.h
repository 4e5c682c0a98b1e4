/* porter: needs dialect/preferred meanings/texture_objects */
/* tex2D and its kin, which also read the textures that porter keeps in software. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <type_traits>
typedef const porter_texture __attribute__((address_space(4))) *porter_texture_view; /* constant, so read once */
#if __HIP_NO_IMAGE_SUPPORT
#define PORTER_HARDWARE(read, ...) (__builtin_trap(), T())
#else
#define PORTER_HARDWARE(read, ...) read<T, nullptr>(__VA_ARGS__) /* HIP's own has the second parameter */
#endif

template <class T> struct porter_texel {
  typedef T Channel;
  enum { channels = 1 };
};
template <class T, unsigned n> struct porter_texel<HIP_vector_type<T, n>> {
  typedef T Channel;
  enum { channels = n };
};

template <class Channel> __device__ inline Channel porter_stored_channel(const char *at, int bits, int kind) {
  const bool is_signed = kind == hipChannelFormatKindSigned, reads_float = std::is_same<Channel, float>::value;
  if (bits == 32) return *(const Channel *)at;
  if (reads_float && kind == hipChannelFormatKindFloat) return *(const _Float16 *)at;
  const int raw = bits == 8 ? *(const unsigned char *)at : *(const unsigned short *)at;
  const int value = is_signed && raw >> (bits - 1) ? raw - (1 << bits) : raw;
  if (!reads_float) return value;
  return __builtin_fmaxf(-1, float(value) / ((1 << (bits - is_signed)) - 1));
}

template <class T> __device__ inline T porter_stored_texel(porter_texture_view texture, int x, int y) {
  typedef typename porter_texel<T>::Channel Channel;
  const int bits = texture->format.x, all_bits = bits + texture->format.y + texture->format.z + texture->format.w;
  const char *at = texture->memory + y * texture->pitch + size_t(x) * (all_bits / 8);
  T texel = T();
  for (int c = 0; c < porter_texel<T>::channels && c * bits < all_bits; c++) {
    ((Channel *)&texel)[c] = porter_stored_channel<Channel>(at + c * (bits / 8), bits, texture->format.f);
  }
  return texel;
}

/* The two texels around a coordinate. One that lies in the border has no weight. */
struct porter_neighbours {
  int index[2];
  float weight[2];
};
__device__ inline porter_neighbours porter_neighbours_of(porter_texture_view texture, int axis, float x) {
  const int size = texture->size[axis] ? texture->size[axis] : 1, mode = texture->how.addressMode[axis];
  if (mode == hipAddressModeWrap) x -= __builtin_floorf(x);
  if (mode == hipAddressModeMirror) x = 1 - __builtin_fabsf(x - 2 * __builtin_floorf(x / 2) - 1);
  if (x != x) x = 0;
  if (mode == hipAddressModeWrap) x = __builtin_fminf(x, 0.99999994f);
  if (texture->how.normalizedCoords) x *= size;
  x = __builtin_fminf(__builtin_fmaxf(x, -1), size + 1);
  /* As on NVIDIA, a filtered position is rounded to 1/256 of a texel. */
  const bool is_filtered = texture->how.filterMode == hipFilterModeLinear;
  const float position = is_filtered ? __builtin_floorf(x * 256 - 127.5f) / 256 : __builtin_floorf(x);
  const int first = int(__builtin_floorf(position));
  const float fraction = position - __builtin_floorf(position);
  porter_neighbours near;
  for (int side = 0; side < 2; side++) {
    const int index = first + side, before = mode == hipAddressModeWrap ? size - 1 : 0, after = size - 1 - before;
    near.index[side] = index < 0 ? before : index >= size ? after : index;
    near.weight[side] = side ? fraction : 1 - fraction;
    if (mode == hipAddressModeBorder && index != near.index[side]) near.weight[side] = 0;
  }
  return near;
}

/* `read` gives an array's texel by the position of its centre. */
template <class T, int axes, class Read>
__device__ __forceinline__ T porter_sample(porter_texture_view texture, const float (&at)[axes], Read read) {
  typedef typename porter_texel<T>::Channel Channel;
  porter_neighbours near[3] = {};
  float inside = 1;
  for (int axis = 0; axis < axes; axis++) {
    near[axis] = porter_neighbours_of(texture, axis, at[axis]);
    inside *= near[axis].weight[0] + near[axis].weight[1];
  }
  const auto texel_at = [&](int corner) {
    const int x = near[0].index[corner & 1], y = near[1].index[corner >> 1 & 1], z = near[2].index[corner >> 2];
    return axes == 2 && texture->memory ? porter_stored_texel<T>(texture, x, y) : read(x + 0.5f, y + 0.5f, z + 0.5f);
  };
  T sum;
  Channel *sums = (Channel *)&sum;
  for (int c = 0; c < porter_texel<T>::channels; c++) sums[c] = Channel((1 - inside) * texture->how.borderColor[c]);
  if (!std::is_same<Channel, float>::value || texture->how.filterMode != hipFilterModeLinear) {
    const T texel = texel_at(0);
    return inside > 0 ? texel : sum;
  }
#pragma unroll
  for (int corner = 0; corner < 1 << axes; corner++) {
    const T texel = texel_at(corner);
    float weight = 1;
    for (int axis = 0; axis < axes; axis++) weight *= near[axis].weight[corner >> axis & 1];
    for (int c = 0; c < porter_texel<T>::channels; c++) sums[c] += weight * (weight > 0 ? ((const Channel *)&texel)[c] : 0);
  }
  return sum;
}

#define PORTER_LIST(...) __VA_ARGS__
#define PORTER_TEXTURE_READ(name, parameters, arguments, coordinates)                                      \
  template <class T> __device__ __forceinline__ T name(hipTextureObject_t object, PORTER_LIST parameters)  \
      PORTER_PREFERRED {                                                                                   \
    const porter_texture_view texture = (porter_texture_view)(size_t)object;                               \
    if (texture->mark != PORTER_TEXTURE_MARK) return PORTER_HARDWARE(name, object, PORTER_LIST arguments); \
    const float at[] = {PORTER_LIST coordinates};                                                          \
    return porter_sample<T>(texture, at, [=](float x, float y, float z) {                                  \
      return (void)y, (void)z, PORTER_HARDWARE(name, object, PORTER_LIST arguments);                       \
    });                                                                                                    \
  }                                                                                                        \
  template <class T> __device__ inline void name(T *value, hipTextureObject_t object, PORTER_LIST parameters) \
      PORTER_PREFERRED { *value = name<T>(object, PORTER_LIST arguments); }
/* NVIDIA reads a line at y = 0, where a border along y takes half of the filter's weight. */
PORTER_TEXTURE_READ(tex1D, (float x), (x), (x, 0))
PORTER_TEXTURE_READ(tex2D, (float x, float y), (x, y), (x, y))
PORTER_TEXTURE_READ(tex3D, (float x, float y, float z), (x, y, z), (x, y, z))
PORTER_TEXTURE_READ(tex1DLayered, (float x, int layer), (x, layer), (x))
PORTER_TEXTURE_READ(tex2DLayered, (float x, float y, int layer), (x, y, layer), (x, y))

#if __HIP_NO_IMAGE_SUPPORT
template <class T> __device__ inline T tex1Dfetch(hipTextureObject_t object, int x) PORTER_PREFERRED {
  const porter_texture_view texture = (porter_texture_view)(size_t)object;
  return x >= 0 && x < texture->size[0] ? porter_stored_texel<T>(texture, x, 0) : T();
}
template <class T> __device__ inline void tex1Dfetch(T *value, hipTextureObject_t object, int x) PORTER_PREFERRED {
  *value = tex1Dfetch<T>(object, x);
}
#endif
#endif
