/* A float as an integer, as NVIDIA's GPUs convert a 16-bit float: the nearest end of the range if it does not fit. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <limits>
template <class T> __host__ __device__ inline T porter_saturated(float x) {
  typedef std::numeric_limits<T> limits;
  if (x != x) return sizeof(T) == 8 ? T(1ull << 63) : 0;
  return x <= float(limits::min()) ? limits::min() : x >= float(limits::max()) ? limits::max() : T(x);
}
#endif
