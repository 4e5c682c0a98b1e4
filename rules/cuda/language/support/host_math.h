/* Functions that CUDA also gives the host. They are templates so that a C library's own are preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <math.h>
template <class = void> __host__ inline float rsqrtf(float x) { return 1 / sqrtf(x); }
template <class T> __host__ inline auto rsqrt(T x) -> decltype(sqrt(x)) { return 1 / sqrt(x); }
template <class = void> __host__ inline float rcbrtf(float x) { return 1 / cbrtf(x); }
template <class T> __host__ inline auto rcbrt(T x) -> decltype(cbrt(x)) { return 1 / cbrt(x); }
template <class = void> __host__ inline float normcdff(float x) { return erfcf(-x * float(M_SQRT1_2)) / 2; }
template <class T> __host__ inline auto normcdf(T x) -> decltype(erfc(x)) { return erfc(-x * M_SQRT1_2) / 2; }
#endif
