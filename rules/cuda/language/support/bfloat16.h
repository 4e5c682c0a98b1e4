/* Conversions to bfloat16 that HIP lacks. All round to the nearest even value. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 porter_float2bfloat16_rn(float x) { return __float2bfloat16(x); }
__host__ __device__ inline __hip_bfloat162 porter_make_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) {
  __hip_bfloat162 pair;
  pair.x = low, pair.y = high;
  return pair;
}
__host__ __device__ inline __hip_bfloat162 porter_floats2bfloat162_rn(float low, float high) {
  return porter_make_bfloat162(__float2bfloat16(low), __float2bfloat16(high));
}
__host__ __device__ inline __hip_bfloat162 porter_float2bfloat162_rn(float x) {
  return porter_floats2bfloat162_rn(x, x);
}
#else
#define porter_float2bfloat16_rn __float2bfloat16_rn
#define porter_make_bfloat162 make_bfloat162
#define porter_floats2bfloat162_rn __floats2bfloat162_rn
#define porter_float2bfloat162_rn __float2bfloat162_rn
#endif
