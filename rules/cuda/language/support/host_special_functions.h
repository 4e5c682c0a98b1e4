/* Special functions that CUDA also gives the host. They are templates so that a C library's own are preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <math.h>
#include <type_traits>
#define PORTER_PI 3.14159265358979323846264338327950288L
__host__ inline long double porter_host_sinpi(long double x) {
  x = remainderl(x, 2);
  return sinl(PORTER_PI * (fabsl(x) > 0.5L ? copysignl(1, x) - x : x));
}
__host__ inline long double porter_host_cospi(long double x) { return porter_host_sinpi(0.5L - fabsl(remainderl(x, 2))); }
__host__ inline long double porter_host_erfcx(long double x) {
  if (!(x > 100)) return expl(x * x) * erfcl(x);
  const long double t = 1 / (2 * x * x); /* the asymptotic series, before the exponential overflows */
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * sqrtl(PORTER_PI));
}
/* Newton's method, on a function that is concave, so that it converges from any start. */
__host__ inline long double porter_host_erfinv_near_zero(long double y) {
  long double x = 0;
  for (int step = 0; step < 7; step++) x += (y - erfl(x)) * expl(x * x) * sqrtl(PORTER_PI) / 2;
  return x;
}
__host__ inline long double porter_host_erfcinv(long double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  if (y > 1.5L) return -porter_host_erfcinv(2 - y);
  if (y > 0.5L) return porter_host_erfinv_near_zero(1 - y);
  long double x = sqrtl(-logl(y));
  for (int step = 0; step < 8; step++) x += logl(erfcl(x) / y) * porter_host_erfcx(x) * sqrtl(PORTER_PI) / 2;
  return x;
}
__host__ inline long double porter_host_erfinv(long double y) {
  return fabsl(y) < 0.5L ? porter_host_erfinv_near_zero(y) : copysignl(porter_host_erfcinv(1 - fabsl(y)), y);
}
__host__ inline long double porter_host_normcdfinv(long double y) { return -sqrtl(2) * porter_host_erfcinv(2 * y); }
#define PORTER_HOST_FORMS(name)                                                                                  \
  template <class = void> __host__ inline float name##f(float x) { return porter_host_##name(x); }               \
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>                        \
  __host__ inline auto name(T x) -> decltype(sqrt(x)) { return porter_host_##name(x); }
PORTER_HOST_FORMS(sinpi)
PORTER_HOST_FORMS(cospi)
PORTER_HOST_FORMS(erfcx)
PORTER_HOST_FORMS(erfinv)
PORTER_HOST_FORMS(erfcinv)
PORTER_HOST_FORMS(normcdfinv)
template <class T> __host__ inline void sincospi(double x, T *sine, T *cosine) {
  *sine = porter_host_sinpi(x), *cosine = porter_host_cospi(x);
}
template <class = void> __host__ inline void sincospif(float x, float *sine, float *cosine) { sincospi(x, sine, cosine); }
#endif
