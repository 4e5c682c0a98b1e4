/* Half-precision functions that HIP lacks. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_fp16.h>
/* Directly, since going through float would round twice. */
__host__ __device__ inline __half porter_double2half(double x) { return __half(__half_raw{{_Float16(x)}}); }
__device__ inline __half porter_htanh(__half x) { return __float2half(tanhf(__half2float(x))); }
__device__ inline __half2 porter_h2tanh(__half2 x) {
  return __floats2half2_rn(tanhf(__low2float(x)), tanhf(__high2float(x)));
}
#else
#define porter_double2half __double2half
#define porter_htanh htanh
#define porter_h2tanh h2tanh
#endif
