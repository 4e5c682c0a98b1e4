/* porter: needs dialect/preferred */
/* CUDA's conversions clamp a number that is out of range, and those to 64 bits or from double make a NaN the word
   with the top bit alone. HIP's are casts, which C++ leaves undefined there. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
template <class Integer, class Real> __device__ inline Integer porter_saturated(Real whole) {
  const bool is_signed = Integer(-1) < 0;
  const Integer top = Integer(1ull << (8 * sizeof(Integer) - 1)), least = is_signed ? top : 0, most = ~least;
  const Real bound = Real(1ull << (8 * sizeof(Integer) - 1)) * (is_signed ? 1 : 2);
  return whole != whole ? top : whole <= Real(least) ? least : whole >= bound ? most : Integer(whole);
}
#define PORTER_CONVERSION(name, Integer, Real, round) \
  __device__ inline Integer name(Real x) PORTER_PREFERRED { return porter_saturated<Integer>(round(x)); }
#define PORTER_CONVERSIONS(name, Integer, Real)      \
  PORTER_CONVERSION(name##_rn, Integer, Real, rint)  \
  PORTER_CONVERSION(name##_rz, Integer, Real, trunc) \
  PORTER_CONVERSION(name##_rd, Integer, Real, floor) \
  PORTER_CONVERSION(name##_ru, Integer, Real, ceil)
PORTER_CONVERSIONS(__double2int, int, double)
PORTER_CONVERSIONS(__double2uint, unsigned, double)
PORTER_CONVERSIONS(__double2ll, long long, double)
PORTER_CONVERSIONS(__double2ull, unsigned long long, double)
PORTER_CONVERSIONS(__float2ll, long long, float)
PORTER_CONVERSIONS(__float2ull, unsigned long long, float)
#define PORTER_ROUNDINGS(name, Integer, round)    \
  PORTER_CONVERSION(name, Integer, double, round) \
  PORTER_CONVERSION(name, Integer, float, round)  \
  PORTER_CONVERSION(name##f, Integer, float, round)
PORTER_ROUNDINGS(lrint, long, rint)
PORTER_ROUNDINGS(llrint, long long, rint)
PORTER_ROUNDINGS(lround, long, round)
PORTER_ROUNDINGS(llround, long long, round)
#endif
