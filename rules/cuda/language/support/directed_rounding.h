/* Arithmetic rounded down, up or towards zero. Each takes the nearest result, finds the sign of its error
   exactly, and steps to the neighbour if need be. Scaling by powers of two keeps the error from underflowing. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
template <class T> __device__ inline T porter_directed(T nearest, T error, int direction) {
  if (!direction) direction = __builtin_signbit(nearest) ? 1 : -1;
  return error * direction > 0 ? nextafter(nearest, T(direction * __builtin_inf())) : nearest;
}
template <class T> __device__ inline T porter_add(T a, T b, int direction) {
#pragma clang fp contract(off)
  const T large = fabs(a) > fabs(b) ? a : b, small = fabs(a) > fabs(b) ? b : a;
  const T sum = direction < 0 ? -(-a - b) : a + b; /* rounding down makes x - x minus zero */
  return porter_directed(sum, small - (sum - large), direction);
}
template <class T> __device__ inline T porter_mul(T a, T b, int direction) {
  int ea, eb;
  const T ma = frexp(a, &ea), mb = frexp(b, &eb), product = a * b;
  return porter_directed(product, fma(ma, mb, -ldexp(product, -ea - eb)), direction);
}
template <class T> __device__ inline T porter_div(T a, T b, int direction) {
  int ea, eb;
  const T ma = frexp(a, &ea), mb = frexp(b, &eb), quotient = a / b;
  return porter_directed(quotient, fma(-ldexp(quotient, eb - ea), mb, ma) * mb, direction);
}
template <class T> __device__ inline T porter_sqrt(T a, int direction) {
  int e;
  const T root = sizeof(T) == 4 ? T(__builtin_sqrtf(a)) : T(__builtin_sqrt(a)), m = frexp(root, &e);
  return porter_directed(root, fma(-m, m, ldexp(a, -2 * e)), direction);
}
/* The product is exact in double, and rounding twice in one direction is rounding once. */
__device__ inline float porter_fmaf(float a, float b, float c, int direction) {
  const double wide = porter_add(double(a) * b, double(c), direction);
  const float nearest = float(wide);
  return porter_directed<float>(nearest, (wide > nearest) - (wide < nearest), direction);
}
__device__ inline float porter_fmaf_rd(float a, float b, float c) { return porter_fmaf(a, b, c, -1); }
__device__ inline float porter_fmaf_ru(float a, float b, float c) { return porter_fmaf(a, b, c, 1); }
__device__ inline float porter_fmaf_rz(float a, float b, float c) { return porter_fmaf(a, b, c, 0); }
#define PORTER_DIRECTED(t, T, r, direction)                                                    \
  __device__ inline T porter_##t##add_##r(T a, T b) { return porter_add(a, b, direction); }    \
  __device__ inline T porter_##t##sub_##r(T a, T b) { return porter_add(a, -b, direction); }   \
  __device__ inline T porter_##t##mul_##r(T a, T b) { return porter_mul(a, b, direction); }    \
  __device__ inline T porter_##t##div_##r(T a, T b) { return porter_div(a, b, direction); }    \
  __device__ inline T porter_##t##rcp_##r(T a) { return porter_div(T(1), a, direction); }      \
  __device__ inline T porter_##t##sqrt_##r(T a) { return porter_sqrt(a, direction); }
PORTER_DIRECTED(f, float, rd, -1)
PORTER_DIRECTED(f, float, ru, 1)
PORTER_DIRECTED(f, float, rz, 0)
PORTER_DIRECTED(d, double, rd, -1)
PORTER_DIRECTED(d, double, ru, 1)
PORTER_DIRECTED(d, double, rz, 0)
#else
#define porter_fadd_rd __fadd_rd
#define porter_fadd_ru __fadd_ru
#define porter_fadd_rz __fadd_rz
#define porter_fsub_rd __fsub_rd
#define porter_fsub_ru __fsub_ru
#define porter_fsub_rz __fsub_rz
#define porter_fmul_rd __fmul_rd
#define porter_fmul_ru __fmul_ru
#define porter_fmul_rz __fmul_rz
#define porter_fdiv_rd __fdiv_rd
#define porter_fdiv_ru __fdiv_ru
#define porter_fdiv_rz __fdiv_rz
#define porter_frcp_rd __frcp_rd
#define porter_frcp_ru __frcp_ru
#define porter_frcp_rz __frcp_rz
#define porter_fsqrt_rd __fsqrt_rd
#define porter_fsqrt_ru __fsqrt_ru
#define porter_fsqrt_rz __fsqrt_rz
#define porter_fmaf_rd __fmaf_rd
#define porter_fmaf_ru __fmaf_ru
#define porter_fmaf_rz __fmaf_rz
#define porter_dadd_rd __dadd_rd
#define porter_dadd_ru __dadd_ru
#define porter_dadd_rz __dadd_rz
#define porter_dsub_rd __dsub_rd
#define porter_dsub_ru __dsub_ru
#define porter_dsub_rz __dsub_rz
#define porter_dmul_rd __dmul_rd
#define porter_dmul_ru __dmul_ru
#define porter_dmul_rz __dmul_rz
#define porter_ddiv_rd __ddiv_rd
#define porter_ddiv_ru __ddiv_ru
#define porter_ddiv_rz __ddiv_rz
#define porter_drcp_rd __drcp_rd
#define porter_drcp_ru __drcp_ru
#define porter_drcp_rz __drcp_rz
#define porter_dsqrt_rd __dsqrt_rd
#define porter_dsqrt_ru __dsqrt_ru
#define porter_dsqrt_rz __dsqrt_rz
#endif
