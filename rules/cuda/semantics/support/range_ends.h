/* porter: needs dialect/preferred */
/* HIP's forms of these differ for a NaN, a very small or negative number, or a result that overflows. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline float __saturatef(float x) PORTER_PREFERRED { return x > 0 ? (x < 1 ? x : 1) : 0; }
__device__ inline unsigned __sad(int x, int y, unsigned sum) PORTER_PREFERRED {
  return sum + (x > y ? unsigned(x) - unsigned(y) : unsigned(y) - unsigned(x));
}
__device__ inline int ilogb(double x) PORTER_PREFERRED { return x != x ? -2147483647 - 1 : __ocml_ilogb_f64(x); }
__device__ inline int ilogbf(float x) PORTER_PREFERRED { return x != x ? -2147483647 - 1 : __ocml_ilogb_f32(x); }
__device__ inline int ilogb(float x) PORTER_PREFERRED { return ilogbf(x); }
__device__ inline float __frsqrt_rn(float x) PORTER_PREFERRED { return float(rsqrt(double(x))); }
__device__ inline float __log2f(float x) PORTER_PREFERRED { return log2f(x); }
template <class = void> __device__ inline double fdivide(double x, double y) { return x / y; } /* HIP lacks it */
__device__ inline float tgammaf(float x) PORTER_PREFERRED { return x < 0 ? __ocml_tgamma_f64(x) : __ocml_tgamma_f32(x); }
#endif
