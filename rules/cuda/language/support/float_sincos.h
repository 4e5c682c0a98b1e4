/* HIP has these for double alone. They are templates so that a project's own are preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <math.h>
template <class = void> __host__ __device__ inline void sincos(float x, float *sine, float *cosine) {
  sincosf(x, sine, cosine);
}
template <class = void> __device__ inline void sincospi(float x, float *sine, float *cosine) {
  sincospif(x, sine, cosine);
}
#endif
