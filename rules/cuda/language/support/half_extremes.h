/* porter: needs dialect/preferred */
/* ROCm 6 has these for pairs of bfloat16, and not for pairs of half. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_fp16.h>
__device__ inline __half2 __hmax2(__half2 a, __half2 b) PORTER_PREFERRED {
  return __halves2half2(__hmax(__low2half(a), __low2half(b)), __hmax(__high2half(a), __high2half(b)));
}
__device__ inline __half2 __hmin2(__half2 a, __half2 b) PORTER_PREFERRED {
  return __halves2half2(__hmin(__low2half(a), __low2half(b)), __hmin(__high2half(a), __high2half(b)));
}
#endif
