/* porter: needs dialect/saturation */
/* Arithmetic that HIP lacks on half, on bfloat16, and on pairs of either. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_fp16.h>
template <class T> __host__ __device__ inline T porter_from_bits(unsigned short bits) {
  T value;
  __builtin_memcpy((void *)&value, &bits, sizeof bits);
  return value;
}
template <class Pair, class T> __host__ __device__ inline Pair porter_pair_of(T low, T high) {
  Pair pair;
  pair.x = low, pair.y = high;
  return pair;
}
/* A float has enough digits that rounding twice does no harm. */
#define PORTER_UNFUSED_NARROW(name, op)                                                            \
  template <class T> __host__ __device__ inline T porter_##name##_rn(T a, T b) {                   \
    _Pragma("clang fp contract(off)") return T(float(a) op float(b));                              \
  }                                                                                                \
  template <class Pair> __host__ __device__ inline Pair porter_##name##2_rn(Pair a, Pair b) {      \
    return porter_pair_of<Pair>(porter_##name##_rn(a.x, b.x), porter_##name##_rn(a.y, b.y));       \
  }
PORTER_UNFUSED_NARROW(hadd, +)
PORTER_UNFUSED_NARROW(hsub, -)
PORTER_UNFUSED_NARROW(hmul, *)
#define PORTER_PAIR_MASK(name, test)                                                               \
  template <class Pair> __host__ __device__ inline unsigned porter_##name##2_mask(Pair p, Pair q) { \
    const auto mask = [](float a, float b) { return (test) ? 0xffffu : 0; };                       \
    return mask(float(p.y), float(q.y)) << 16 | mask(float(p.x), float(q.x));                      \
  }
PORTER_PAIR_MASK(heq, a == b)
PORTER_PAIR_MASK(hne, a < b || a > b)
PORTER_PAIR_MASK(hlt, a < b)
PORTER_PAIR_MASK(hle, a <= b)
PORTER_PAIR_MASK(hgt, a > b)
PORTER_PAIR_MASK(hge, a >= b)
PORTER_PAIR_MASK(hequ, !(a < b || a > b))
PORTER_PAIR_MASK(hneu, a != b)
PORTER_PAIR_MASK(hltu, !(a >= b))
PORTER_PAIR_MASK(hleu, !(a > b))
PORTER_PAIR_MASK(hgtu, !(a <= b))
PORTER_PAIR_MASK(hgeu, !(a < b))
/* A NaN wins, and +0 counts as more than -0. */
template <class T> __host__ __device__ inline T porter_extreme_or_nan(T p, T q, bool is_max) {
  const float a = float(p), b = float(q);
  if (a != a || b != b) return porter_from_bits<T>(0x7fff);
  return (a == b ? !__builtin_signbit(a) : a > b) == is_max ? p : q;
}
template <class Pair> __host__ __device__ inline Pair porter_hmax2_nan(Pair a, Pair b) {
  return porter_pair_of<Pair>(porter_extreme_or_nan(a.x, b.x, true), porter_extreme_or_nan(a.y, b.y, true));
}
template <class Pair> __host__ __device__ inline Pair porter_hmin2_nan(Pair a, Pair b) {
  return porter_pair_of<Pair>(porter_extreme_or_nan(a.x, b.x, false), porter_extreme_or_nan(a.y, b.y, false));
}
/* Goes through a float whose last bit says whether any were lost, so that the result is rounded once. */
template <class T> __device__ inline T porter_narrow_fma(T a, T b, T c) {
  const double sum = __builtin_fma(double(float(a)), double(float(b)), double(float(c)));
  const float nearest = float(sum);
  if (nearest == sum || sum != sum) return T(nearest);
  const unsigned towards_zero = __builtin_bit_cast(unsigned, nearest) - (__builtin_fabs(nearest) > __builtin_fabs(sum));
  return T(__builtin_bit_cast(float, towards_zero | 1));
}
template <class T> __device__ inline T porter_hfma_relu(T a, T b, T c) {
  return porter_extreme_or_nan(porter_narrow_fma(a, b, c), porter_from_bits<T>(0), true);
}
template <class Pair> __device__ inline Pair porter_hfma2_relu(Pair a, Pair b, Pair c) {
  return porter_pair_of<Pair>(porter_hfma_relu(a.x, b.x, c.x), porter_hfma_relu(a.y, b.y, c.y));
}
template <class Pair> __device__ inline Pair porter_hcmadd(Pair a, Pair b, Pair c) {
  const decltype(a.y) minus_imaginary(-float(a.y));
  return porter_pair_of<Pair>(porter_narrow_fma(minus_imaginary, b.y, porter_narrow_fma(a.x, b.x, c.x)),
                              porter_narrow_fma(a.y, b.x, porter_narrow_fma(a.x, b.y, c.y)));
}
template <class T> __device__ inline T porter_htanh_approx(T x) { return T(tanhf(float(x))); }
template <class Pair> __device__ inline Pair porter_h2tanh_approx(Pair x) {
  return porter_pair_of<Pair>(porter_htanh_approx(x.x), porter_htanh_approx(x.y));
}
__host__ __device__ inline signed char porter_half2char_rz(__half x) {
  return porter_saturated<signed char>(__half2float(x));
}
__host__ __device__ inline unsigned char porter_half2uchar_rz(__half x) {
  return porter_saturated<unsigned char>(__half2float(x));
}
#define porter_CUDART_INF_FP16 porter_from_bits<__half>(0x7c00)
#define porter_CUDART_NAN_FP16 porter_from_bits<__half>(0x7fff)
#define porter_CUDART_MIN_DENORM_FP16 porter_from_bits<__half>(0x0001)
#define porter_CUDART_MAX_NORMAL_FP16 porter_from_bits<__half>(0x7bff)
#define porter_CUDART_NEG_ZERO_FP16 porter_from_bits<__half>(0x8000)
#define porter_CUDART_ZERO_FP16 porter_from_bits<__half>(0x0000)
#define porter_CUDART_ONE_FP16 porter_from_bits<__half>(0x3c00)
#else
#define porter_CUDART_INF_FP16 CUDART_INF_FP16
#define porter_CUDART_MAX_NORMAL_FP16 CUDART_MAX_NORMAL_FP16
#define porter_CUDART_MIN_DENORM_FP16 CUDART_MIN_DENORM_FP16
#define porter_CUDART_NAN_FP16 CUDART_NAN_FP16
#define porter_CUDART_NEG_ZERO_FP16 CUDART_NEG_ZERO_FP16
#define porter_CUDART_ONE_FP16 CUDART_ONE_FP16
#define porter_CUDART_ZERO_FP16 CUDART_ZERO_FP16
#define porter_hadd2_rn __hadd2_rn
#define porter_hadd_rn __hadd_rn
#define porter_half2char_rz __half2char_rz
#define porter_half2uchar_rz __half2uchar_rz
#define porter_hcmadd __hcmadd
#define porter_heq2_mask __heq2_mask
#define porter_hequ2_mask __hequ2_mask
#define porter_hfma2_relu __hfma2_relu
#define porter_hfma_relu __hfma_relu
#define porter_hge2_mask __hge2_mask
#define porter_hgeu2_mask __hgeu2_mask
#define porter_hgt2_mask __hgt2_mask
#define porter_hgtu2_mask __hgtu2_mask
#define porter_hle2_mask __hle2_mask
#define porter_hleu2_mask __hleu2_mask
#define porter_hlt2_mask __hlt2_mask
#define porter_hltu2_mask __hltu2_mask
#define porter_hmax2_nan __hmax2_nan
#define porter_hmin2_nan __hmin2_nan
#define porter_hmul2_rn __hmul2_rn
#define porter_hmul_rn __hmul_rn
#define porter_hne2_mask __hne2_mask
#define porter_hneu2_mask __hneu2_mask
#define porter_hsub2_rn __hsub2_rn
#define porter_hsub_rn __hsub_rn
#define porter_h2tanh_approx h2tanh_approx
#define porter_htanh_approx htanh_approx
#endif
