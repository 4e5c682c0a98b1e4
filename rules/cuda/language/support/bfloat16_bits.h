/* porter: needs dialect/preferred */
/* ROCm 6.2 converts the value where these should keep the bits, which also spoils its bfloat16 constants. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_bf16.h>
#define PORTER_SAME_BITS(To, name, From)                           \
  __host__ __device__ inline To name(From from) PORTER_PREFERRED { \
    To to;                                                         \
    __builtin_memcpy((void *)&to, &from, sizeof to);               \
    return to;                                                     \
  }
PORTER_SAME_BITS(__hip_bfloat16, __ushort_as_bfloat16, unsigned short)
PORTER_SAME_BITS(__hip_bfloat16, __short_as_bfloat16, short)
PORTER_SAME_BITS(unsigned short, __bfloat16_as_ushort, __hip_bfloat16)
PORTER_SAME_BITS(short, __bfloat16_as_short, __hip_bfloat16)
#endif
