/* porter: needs dialect/preferred */
/* HIP's layered surface functions take the layer for a mipmap level, so that all layers are one. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__) && !__HIP_NO_IMAGE_SUPPORT
typedef int porter_line_texel __attribute__((ext_vector_type(2)));
typedef int porter_plane_texel __attribute__((ext_vector_type(4)));
typedef float porter_channels __attribute__((ext_vector_type(4)));
typedef unsigned __attribute__((address_space(4))) *porter_image;

/* CUDA counts x in bytes, and AMD in texels. */
__device__ inline int porter_texel_at(porter_image image, int byte) {
  return __hipGetPixelAddr(byte, __ockl_image_channel_data_type_2D(image), __ockl_image_channel_order_2D(image));
}
template <class T> __device__ inline void surf1DLayeredread(T *value, hipSurfaceObject_t from, int x, int layer) PORTER_PREFERRED {
  const porter_image image = (porter_image)(size_t)from;
  *value = __hipMapFrom<T>(__ockl_image_load_1Da(image, porter_line_texel{porter_texel_at(image, x), layer}));
}
template <class T> __device__ inline void surf1DLayeredwrite(T value, hipSurfaceObject_t to, int x, int layer) PORTER_PREFERRED {
  const porter_image image = (porter_image)(size_t)to;
  __ockl_image_store_1Da(image, porter_line_texel{porter_texel_at(image, x), layer}, __hipMapTo<porter_channels>(value));
}
template <class T> __device__ inline void surf2DLayeredread(T *value, hipSurfaceObject_t from, int x, int y, int layer) PORTER_PREFERRED {
  const porter_image image = (porter_image)(size_t)from;
  *value = __hipMapFrom<T>(__ockl_image_load_2Da(image, porter_plane_texel{porter_texel_at(image, x), y, layer, 0}));
}
template <class T> __device__ inline void surf2DLayeredwrite(T value, hipSurfaceObject_t to, int x, int y, int layer) PORTER_PREFERRED {
  const porter_image image = (porter_image)(size_t)to;
  __ockl_image_store_2Da(image, porter_plane_texel{porter_texel_at(image, x), y, layer, 0}, __hipMapTo<porter_channels>(value));
}
#endif
