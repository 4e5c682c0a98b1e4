/* porter: needs dialect/preferred dialect/saturation */
/* ROCm 6 ignores the rounding mode between half and integers. Its __hisinf has no sign, and its __hne holds for NaN. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_fp16.h>
/* The nearest half, or its neighbour if that lies on the wrong side. `up` is 1, -1, or 0 for towards zero. */
__device__ inline __half porter_directed_half(double x, int up) {
  __half_raw nearest = {{_Float16(x)}};
  const bool outwards = up && (up > 0) == (x > 0);
  const double excess = __builtin_fabs(double(nearest.data)) - __builtin_fabs(x);
  nearest.x += outwards ? excess < 0 : -(excess > 0);
  return nearest;
}
#define PORTER_HALF_MODE(name, T, mode, to_whole, up)                         \
  __device__ inline T __half2##name##_##mode(__half x) PORTER_PREFERRED {     \
    return porter_saturated<T>(__builtin_##to_whole(__half2float(x)));        \
  }                                                                           \
  __device__ inline __half __##name##2half_##mode(T x) PORTER_PREFERRED { return porter_directed_half(x, up); }
#define PORTER_HALF_MODES(name, T)                                            \
  PORTER_HALF_MODE(name, T, rz, truncf, 0)                                    \
  PORTER_HALF_MODE(name, T, rd, floorf, -1)                                   \
  PORTER_HALF_MODE(name, T, ru, ceilf, 1)                                     \
  __device__ inline T __half2##name##_rn(__half x) PORTER_PREFERRED {         \
    return porter_saturated<T>(__builtin_rintf(__half2float(x)));             \
  }
PORTER_HALF_MODES(short, short)
PORTER_HALF_MODES(ushort, unsigned short)
PORTER_HALF_MODES(int, int)
PORTER_HALF_MODES(uint, unsigned)
PORTER_HALF_MODES(ll, long long)
PORTER_HALF_MODES(ull, unsigned long long)
__device__ inline int __hisinf(__half x) PORTER_PREFERRED { return __builtin_isinf_sign(__half2float(x)); }
__device__ inline bool __hne(__half x, __half y) PORTER_PREFERRED { return __hlt(x, y) || __hgt(x, y); }
#endif
