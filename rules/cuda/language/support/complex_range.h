/* CUDA scales before it squares. HIP does not, so in single precision 1e-23 has size 0, and 1e20 divides into NaN. */
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_complex.h>
#include <math.h>
#ifdef __HIP__
#define PORTER_EVERYWHERE __host__ __device__ inline
#else
#define PORTER_EVERYWHERE static inline
#endif
#define PORTER_SCALED_COMPLEX(Complex, Real, f)                                       \
  PORTER_EVERYWHERE Real porter_cabs##f(Complex z) { return hypot##f(z.x, z.y); }     \
  PORTER_EVERYWHERE Complex porter_cdiv##f(Complex p, Complex q) {                    \
    const Real scale = 1 / (fabs##f(q.x) + fabs##f(q.y));                             \
    const Real a = p.x * scale, b = p.y * scale, c = q.x * scale, d = q.y * scale;    \
    const Real inverse = 1 / (c * c + d * d);                                         \
    return make_##Complex((a * c + b * d) * inverse, (b * c - a * d) * inverse);      \
  }
PORTER_SCALED_COMPLEX(hipFloatComplex, float, f)
PORTER_SCALED_COMPLEX(hipDoubleComplex, double, )
#define hipCabsf porter_cabsf
#define hipCabs porter_cabs
#define hipCdivf porter_cdivf
#define hipCdiv porter_cdiv
#endif
