#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "common.cuh"

// Any bits, and now and then a zero, an infinity or a NaN.
template <class T> __device__ T any(unsigned salt) {
  const unsigned short edges[] = {0, 0x8000, 0x7c00, 0x7f80, 0xffff, 0x3c00, 0x4700, 0xcf00};
  unsigned short bits[2];
  for (int i = 0; i < 2; i++) bits[i] = noise(salt + i) % 4 ? noise(salt + i) >> 8 : edges[noise(salt + i) / 4 % 8];
  T value;
  memcpy(&value, bits, sizeof value);
  return value;
}
// NaNs count as alike.
template <class T> __device__ unsigned bits(T x) {
  unsigned short bits;
  memcpy(&bits, &x, sizeof bits);
  return float(x) != float(x) ? 0x7fff : bits;
}
template <class Pair> __device__ unsigned both(Pair x) { return bits(x.x) << 16 | bits(x.y); }
template <int count> __device__ void write(int *out, const unsigned (&results)[count]) {
  out[threadIdx.x] = 0;
  for (unsigned each : results) out[threadIdx.x] = mix(out[threadIdx.x], each);
}

extern "C" __global__ void bfloat16_to_integers(int *out) {
  const __nv_bfloat16 x = any<__nv_bfloat16>(1);
  const unsigned results[] = {
      unsigned(fold(__bfloat162char_rz(x))), unsigned(fold(__bfloat162int_rd(x))),
      unsigned(fold(__bfloat162int_rn(x))), unsigned(fold(__bfloat162int_ru(x))),
      unsigned(fold(__bfloat162int_rz(x))), unsigned(fold(__bfloat162ll_rd(x))), unsigned(fold(__bfloat162ll_rn(x))),
      unsigned(fold(__bfloat162ll_ru(x))), unsigned(fold(__bfloat162ll_rz(x))),
      unsigned(fold(__bfloat162short_rd(x))), unsigned(fold(__bfloat162short_rn(x))),
      unsigned(fold(__bfloat162short_ru(x))), unsigned(fold(__bfloat162short_rz(x))),
      unsigned(fold(__bfloat162uchar_rz(x))), unsigned(fold(__bfloat162uint_rd(x))),
      unsigned(fold(__bfloat162uint_rn(x))), unsigned(fold(__bfloat162uint_ru(x))),
      unsigned(fold(__bfloat162uint_rz(x))), unsigned(fold(__bfloat162ull_rd(x))),
      unsigned(fold(__bfloat162ull_rn(x))), unsigned(fold(__bfloat162ull_ru(x))),
      unsigned(fold(__bfloat162ull_rz(x))), unsigned(fold(__bfloat162ushort_rd(x))),
      unsigned(fold(__bfloat162ushort_rn(x))), unsigned(fold(__bfloat162ushort_ru(x))),
      unsigned(fold(__bfloat162ushort_rz(x)))};
  write(out, results);
}

extern "C" __global__ void numbers_to_bfloat16(int *out) {
  const long long x = (long long)(1ull * noise(1) << 32 | noise(2)) >> threadIdx.x % 60;
  const unsigned results[] = {
      bits(__float2bfloat16_rd(__uint_as_float(noise()))), bits(__float2bfloat16_ru(__uint_as_float(noise()))),
      bits(__float2bfloat16_rz(__uint_as_float(noise()))), bits(__int2bfloat16_rd(x)), bits(__int2bfloat16_rn(x)),
      bits(__int2bfloat16_ru(x)), bits(__int2bfloat16_rz(x)), bits(__ll2bfloat16_rd(x)), bits(__ll2bfloat16_rn(x)),
      bits(__ll2bfloat16_ru(x)), bits(__ll2bfloat16_rz(x)), bits(__short2bfloat16_rd(x)),
      bits(__short2bfloat16_rn(x)), bits(__short2bfloat16_ru(x)), bits(__short2bfloat16_rz(x)),
      bits(__uint2bfloat16_rd(x)), bits(__uint2bfloat16_rn(x)), bits(__uint2bfloat16_ru(x)),
      bits(__uint2bfloat16_rz(x)), bits(__ull2bfloat16_rd(x)), bits(__ull2bfloat16_rn(x)), bits(__ull2bfloat16_ru(x)),
      bits(__ull2bfloat16_rz(x)), bits(__ushort2bfloat16_rd(x)), bits(__ushort2bfloat16_rn(x)),
      bits(__ushort2bfloat16_ru(x)), bits(__ushort2bfloat16_rz(x))};
  write(out, results);
}

extern "C" __global__ void half_masks(int *out) {
  const __half2 a = any<__half2>(1), b = any<__half2>(3);
  const unsigned results[] = {
      __heq2_mask(a, b), __hequ2_mask(a, b), __hge2_mask(a, b), __hgeu2_mask(a, b), __hgt2_mask(a, b),
      __hgtu2_mask(a, b), __hle2_mask(a, b), __hleu2_mask(a, b), __hlt2_mask(a, b), __hltu2_mask(a, b),
      __hne2_mask(a, b), __hneu2_mask(a, b)};
  write(out, results);
}

extern "C" __global__ void half_arithmetic(int *out) {
  const __half2 a = any<__half2>(1), b = any<__half2>(3);
  const unsigned results[] = {
      both(__hadd2_rn(a, b)), both(__hmax2_nan(a, b)), both(__hmin2_nan(a, b)), both(__hmul2_rn(a, b)),
      both(__hsub2_rn(a, b)), bits(__hadd_rn(a.x, b.y)), bits(__hsub_rn(a.x, b.y)), bits(__hmul_rn(a.x, b.y))};
  write(out, results);
}

extern "C" __global__ void half_fused(int *out) {
  const __half2 a = any<__half2>(1), b = any<__half2>(3), c = any<__half2>(5);
  const unsigned results[] = {
      both(__hcmadd(a, b, c)), both(__hfma2_relu(a, b, c)), bits(__hfma_relu(a.x, b.y, c.x))};
  write(out, results);
}

extern "C" __global__ void bfloat16_masks(int *out) {
  const __nv_bfloat162 a = any<__nv_bfloat162>(1), b = any<__nv_bfloat162>(3);
  const unsigned results[] = {
      __heq2_mask(a, b), __hequ2_mask(a, b), __hge2_mask(a, b), __hgeu2_mask(a, b), __hgt2_mask(a, b),
      __hgtu2_mask(a, b), __hle2_mask(a, b), __hleu2_mask(a, b), __hlt2_mask(a, b), __hltu2_mask(a, b),
      __hne2_mask(a, b), __hneu2_mask(a, b)};
  write(out, results);
}

extern "C" __global__ void bfloat16_arithmetic(int *out) {
  const __nv_bfloat162 a = any<__nv_bfloat162>(1), b = any<__nv_bfloat162>(3);
  const unsigned results[] = {
      both(__hadd2_rn(a, b)), both(__hmax2_nan(a, b)), both(__hmin2_nan(a, b)), both(__hmul2_rn(a, b)),
      both(__hsub2_rn(a, b)), bits(__hadd_rn(a.x, b.y)), bits(__hsub_rn(a.x, b.y)), bits(__hmul_rn(a.x, b.y))};
  write(out, results);
}

extern "C" __global__ void bfloat16_fused(int *out) {
  const __nv_bfloat162 a = any<__nv_bfloat162>(1), b = any<__nv_bfloat162>(3), c = any<__nv_bfloat162>(5);
  const unsigned results[] = {
      both(__hcmadd(a, b, c)), both(__hfma2_relu(a, b, c)), bits(__hfma_relu(a.x, b.y, c.x))};
  write(out, results);
}

extern "C" __global__ void half_constants(int *out) {
  const __half x = any<__half>(1);
  const unsigned results[] = {
      unsigned(__half2char_rz(x)), __half2uchar_rz(x), bits(CUDART_INF_FP16), bits(CUDART_MAX_NORMAL_FP16),
      bits(CUDART_MIN_DENORM_FP16), bits(CUDART_NAN_FP16), bits(CUDART_NEG_ZERO_FP16), bits(CUDART_ONE_FP16),
      bits(CUDART_ZERO_FP16)};
  write(out, results);
}
