/* porter: needs dialect/preferred */
/* HIP's jn recurs upwards, which diverges where the order exceeds the argument. Its yn overflows into NaN, and its
   cyl_bessel_i1 is wrong for negative numbers. As in CUDA, a negative order gives NaN. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
template <class T> __device__ inline T porter_bessel_upwards(int n, T x, T zeroth, T first) {
  if (n <= 0) return n ? T(__builtin_nan("")) : zeroth;
  for (int k = 1; k < n && __builtin_isfinite(first); k++) {
    const T next = 2 * T(k) / x * first - zeroth;
    zeroth = first, first = next;
  }
  return first;
}
template <class T> __device__ inline T porter_bessel_j(int n, T x, T zeroth, T first) {
  if (n < 2 || !(fabs(x) < n)) return porter_bessel_upwards(n, x, zeroth, first);
  /* Downwards, the ratio J(k) / J(k - 1) forgets where it started. Up to k = x, no J(k) is near zero. */
  const int turn = int(fabs(x));
  T ratio = 0, product = 1;
  for (int k = n + 8 + int(sqrtf(40.f * n)); k > turn; k--) {
    ratio = x / (2 * T(k) - x * ratio);
    if (k <= n) product *= ratio;
  }
  return product * porter_bessel_upwards(turn, x, zeroth, first);
}
__device__ inline double jn(int n, double x) PORTER_PREFERRED { return porter_bessel_j(n, x, j0(x), j1(x)); }
__device__ inline float jnf(int n, float x) PORTER_PREFERRED { return porter_bessel_j(n, x, j0f(x), j1f(x)); }
__device__ inline double yn(int n, double x) PORTER_PREFERRED { return porter_bessel_upwards(n, x, y0(x), y1(x)); }
__device__ inline float ynf(int n, float x) PORTER_PREFERRED { return porter_bessel_upwards(n, x, y0f(x), y1f(x)); }
__device__ inline double cyl_bessel_i1(double x) PORTER_PREFERRED { return copysign(__ocml_i1_f64(fabs(x)), x); }
#endif
