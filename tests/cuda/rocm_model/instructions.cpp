// The instructions of gfx90a that AMD's math library and conversions use. Approximate ones are exact here.
#include <math.h>
#include <stdint.h>

namespace {
// The 32-bit conversions saturate, and give 0 for a NaN.
int32_t to_signed(double x) { return x != x ? 0 : int32_t(fmin(fmax(x, INT32_MIN), INT32_MAX)); }
uint32_t to_unsigned(double x) { return uint32_t(fmin(fmax(x, 0), UINT32_MAX)); }

// There is no 64-bit conversion: LLVM converts the two halves.
template <class Real> uint64_t in_halves(Real x, bool is_signed) {
  const Real whole = trunc(x), high = floor(whole * Real(0x1p-32)), low = fma(high, Real(-0x1p32), whole);
  return uint64_t(is_signed ? to_signed(high) : to_unsigned(high)) << 32 | to_unsigned(low);
}
float flushed(float x) { return fabsf(x) < 0x1p-126f ? copysignf(0, x) : x; }

// Bit `index` after the point of 2 / pi.
int two_over_pi_bit(int index) {
  static const uint64_t words[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
      0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
      0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  return index < 1201 && words[index / 64] >> (63 - index % 64) & 1;
}
}  // namespace

extern "C" {
#define NARROW_CONVERSIONS(Real, bits) \
  int##bits##_t convert_##Real##_to_si##bits(Real x) { return to_signed(x); } \
  uint##bits##_t convert_##Real##_to_ui##bits(Real x) { return bits == 32 ? to_unsigned(x) : to_signed(x); }
NARROW_CONVERSIONS(float, 8)
NARROW_CONVERSIONS(float, 16)
NARROW_CONVERSIONS(float, 32)
NARROW_CONVERSIONS(double, 8)
NARROW_CONVERSIONS(double, 16)
NARROW_CONVERSIONS(double, 32)
uint64_t convert_float_to_ui64(float x) { return in_halves(x, false); }
uint64_t convert_double_to_ui64(double x) { return in_halves(x, false); }
uint64_t convert_float_to_si64(float x) { return signbit(x) ? -in_halves(-x, false) : in_halves(x, false); }
uint64_t convert_double_to_si64(double x) { return in_halves(x, true); }

float keep_f32(float x) { return x; }
double keep_f64(double x) { return x; }
float emu_exp2_f32(float x) { return flushed(exp2f(x)); }
float emu_log_f32(float x) { return log2f(flushed(x)); }
float emu_rcp_f32(float x) { return flushed(1 / flushed(x)); }
float emu_rsq_f32(float x) { return 1 / sqrt(double(flushed(x))); }
float emu_sqrt_f32(float x) { return sqrtf(flushed(x)); }
double emu_rcp_f64(double x) { return 1 / x; }
double emu_rsq_f64(double x) { return 1 / sqrt(x); }
float emu_fmed3_f32(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }
uint32_t __ockl_clz_u32(uint32_t x) { return x ? __builtin_clz(x) : 32; }
uint64_t __ockl_clz_u64(uint64_t x) { return x ? __builtin_clzll(x) : 64; }
int32_t __ockl_mul24_i32(uint32_t a, uint32_t b) { return uint32_t(int32_t(a << 8) >> 8) * uint32_t(int32_t(b << 8) >> 8); }
uint32_t __ockl_mul24_u32(uint32_t a, uint32_t b) { return (a & 0xffffff) * (b & 0xffffff); }
int32_t __ockl_mul_hi_i32(int32_t a, int32_t b) { return int64_t(a) * b >> 32; }
uint32_t __ockl_mul_hi_u32(uint32_t a, uint32_t b) { return uint64_t(a) * b >> 32; }
uint32_t __ockl_sadd_u32(uint32_t a, uint32_t b, uint32_t c) { return (a > b ? a - b : b - a) + c; }
uint32_t emu_alignbit(uint32_t high, uint32_t low, uint32_t count) { return (uint64_t(high) << 32 | low) >> (count & 31); }

double emu_trig_preop_f64(double x, int segment) {
  const int exponent = isfinite(x) ? ilogb(x) + 1023 : 2047, shift = 53 * segment + (exponent > 1077 ? exponent - 1077 : 0);
  uint64_t bits = 0;
  for (int index = shift; index < shift + 53; index++) bits = bits << 1 | two_over_pi_bit(index);
  return ldexp(bits, -53 - shift + (exponent >= 1968 ? 128 : 0));
}
}
