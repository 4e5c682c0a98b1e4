/* porter: needs dialect/saturation dialect/bfloat16_bits */
/* Conversions between bfloat16 and other numbers, with a chosen rounding. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_bf16.h>
/* `up` is 1, -1, or 0 for towards zero. */
__host__ __device__ inline __hip_bfloat16 porter_directed_bfloat16(float x, int up) {
  const unsigned bits = __builtin_bit_cast(unsigned, x);
  const bool outwards = up && (up > 0) == (x > 0) && (bits & 0xffff);
  return __ushort_as_bfloat16(x != x ? 0x7fff : (bits >> 16) + outwards);
}
/* An integer as a float whose last bit says whether any were lost, so that rounding it again is exact. */
template <class T> __host__ __device__ inline float porter_float_to_round(T x) {
  const unsigned long long size = x < 0 ? 0ull - x : x;
  const int lost = size >> 24 ? 40 - __builtin_clzll(size) : 0;
  const float kept = float(size >> lost | (size >> lost << lost != size)) * float(1ull << lost);
  return x < 0 ? -kept : kept;
}
#define PORTER_FROM_BFLOAT16(name, T, mode, to_whole)                                        \
  __host__ __device__ inline T porter_bfloat162##name##_##mode(__hip_bfloat16 x) {           \
    return porter_saturated<T>(__builtin_##to_whole(__bfloat162float(x)));           \
  }
#define PORTER_BFLOAT16_MODE(name, T, mode, to_whole, up)                                    \
  PORTER_FROM_BFLOAT16(name, T, mode, to_whole)                                              \
  __host__ __device__ inline __hip_bfloat16 porter_##name##2bfloat16_##mode(T x) {           \
    return porter_directed_bfloat16(porter_float_to_round(x), up);                           \
  }
#define PORTER_BFLOAT16_MODES(name, T)                                                       \
  PORTER_BFLOAT16_MODE(name, T, rz, truncf, 0)                                               \
  PORTER_BFLOAT16_MODE(name, T, rd, floorf, -1)                                              \
  PORTER_BFLOAT16_MODE(name, T, ru, ceilf, 1)                                                \
  PORTER_FROM_BFLOAT16(name, T, rn, rintf)                                                   \
  __host__ __device__ inline __hip_bfloat16 porter_##name##2bfloat16_rn(T x) {               \
    return __float2bfloat16(porter_float_to_round(x));                                       \
  }
PORTER_BFLOAT16_MODES(short, short)
PORTER_BFLOAT16_MODES(ushort, unsigned short)
PORTER_BFLOAT16_MODES(int, int)
PORTER_BFLOAT16_MODES(uint, unsigned)
PORTER_BFLOAT16_MODES(ll, long long)
PORTER_BFLOAT16_MODES(ull, unsigned long long)
PORTER_FROM_BFLOAT16(char, signed char, rz, truncf)
PORTER_FROM_BFLOAT16(uchar, unsigned char, rz, truncf)
__host__ __device__ inline __hip_bfloat16 porter_float2bfloat16_rz(float x) { return porter_directed_bfloat16(x, 0); }
__host__ __device__ inline __hip_bfloat16 porter_float2bfloat16_rd(float x) { return porter_directed_bfloat16(x, -1); }
__host__ __device__ inline __hip_bfloat16 porter_float2bfloat16_ru(float x) { return porter_directed_bfloat16(x, 1); }
#else
#define porter_bfloat162char_rz __bfloat162char_rz
#define porter_bfloat162int_rd __bfloat162int_rd
#define porter_bfloat162int_rn __bfloat162int_rn
#define porter_bfloat162int_ru __bfloat162int_ru
#define porter_bfloat162int_rz __bfloat162int_rz
#define porter_bfloat162ll_rd __bfloat162ll_rd
#define porter_bfloat162ll_rn __bfloat162ll_rn
#define porter_bfloat162ll_ru __bfloat162ll_ru
#define porter_bfloat162ll_rz __bfloat162ll_rz
#define porter_bfloat162short_rd __bfloat162short_rd
#define porter_bfloat162short_rn __bfloat162short_rn
#define porter_bfloat162short_ru __bfloat162short_ru
#define porter_bfloat162short_rz __bfloat162short_rz
#define porter_bfloat162uchar_rz __bfloat162uchar_rz
#define porter_bfloat162uint_rd __bfloat162uint_rd
#define porter_bfloat162uint_rn __bfloat162uint_rn
#define porter_bfloat162uint_ru __bfloat162uint_ru
#define porter_bfloat162uint_rz __bfloat162uint_rz
#define porter_bfloat162ull_rd __bfloat162ull_rd
#define porter_bfloat162ull_rn __bfloat162ull_rn
#define porter_bfloat162ull_ru __bfloat162ull_ru
#define porter_bfloat162ull_rz __bfloat162ull_rz
#define porter_bfloat162ushort_rd __bfloat162ushort_rd
#define porter_bfloat162ushort_rn __bfloat162ushort_rn
#define porter_bfloat162ushort_ru __bfloat162ushort_ru
#define porter_bfloat162ushort_rz __bfloat162ushort_rz
#define porter_float2bfloat16_rd __float2bfloat16_rd
#define porter_float2bfloat16_ru __float2bfloat16_ru
#define porter_float2bfloat16_rz __float2bfloat16_rz
#define porter_int2bfloat16_rd __int2bfloat16_rd
#define porter_int2bfloat16_rn __int2bfloat16_rn
#define porter_int2bfloat16_ru __int2bfloat16_ru
#define porter_int2bfloat16_rz __int2bfloat16_rz
#define porter_ll2bfloat16_rd __ll2bfloat16_rd
#define porter_ll2bfloat16_rn __ll2bfloat16_rn
#define porter_ll2bfloat16_ru __ll2bfloat16_ru
#define porter_ll2bfloat16_rz __ll2bfloat16_rz
#define porter_short2bfloat16_rd __short2bfloat16_rd
#define porter_short2bfloat16_rn __short2bfloat16_rn
#define porter_short2bfloat16_ru __short2bfloat16_ru
#define porter_short2bfloat16_rz __short2bfloat16_rz
#define porter_uint2bfloat16_rd __uint2bfloat16_rd
#define porter_uint2bfloat16_rn __uint2bfloat16_rn
#define porter_uint2bfloat16_ru __uint2bfloat16_ru
#define porter_uint2bfloat16_rz __uint2bfloat16_rz
#define porter_ull2bfloat16_rd __ull2bfloat16_rd
#define porter_ull2bfloat16_rn __ull2bfloat16_rn
#define porter_ull2bfloat16_ru __ull2bfloat16_ru
#define porter_ull2bfloat16_rz __ull2bfloat16_rz
#define porter_ushort2bfloat16_rd __ushort2bfloat16_rd
#define porter_ushort2bfloat16_rn __ushort2bfloat16_rn
#define porter_ushort2bfloat16_ru __ushort2bfloat16_ru
#define porter_ushort2bfloat16_rz __ushort2bfloat16_rz
#endif
