/* Lets `auto [x, y] = vector;` take HIP's vectors apart, as it does CUDA's structs. */
#if defined(__HIP_PLATFORM_AMD__) && __cplusplus >= 201703L
#include <utility>
template <class T, unsigned n> struct std::tuple_size<HIP_vector_type<T, n>> : std::integral_constant<size_t, n> {};
template <size_t i, class T, unsigned n> struct std::tuple_element<i, HIP_vector_type<T, n>> {
  using type = T;
};
template <size_t i, class T, unsigned n> __host__ __device__ T &get(HIP_vector_type<T, n> &v) { return (&v.x)[i]; }
template <size_t i, class T, unsigned n> __host__ __device__ const T &get(const HIP_vector_type<T, n> &v) { return (&v.x)[i]; }
template <size_t i, class T, unsigned n> __host__ __device__ T &&get(HIP_vector_type<T, n> &&v) { return static_cast<T &&>((&v.x)[i]); }
#endif
