/* CUDA also gives the host its operators on half. They are templates so that ROCm 7's own are preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_fp16.h>
#if HIP_VERSION_MAJOR < 7 && !defined(__HIP_NO_HALF_OPERATORS__)
#define PORTER_ON_HOST_HALVES template <class = void> __host__ inline
#define PORTER_HOST_HALF_TEST(op) \
  PORTER_ON_HOST_HALVES bool operator op(const __half &a, const __half &b) { return float(a) op float(b); }
#define PORTER_HOST_HALF_OPERATOR(op, name)                                                                     \
  PORTER_ON_HOST_HALVES __half operator op(const __half &a, const __half &b) { return float(a) op float(b); }   \
  PORTER_ON_HOST_HALVES __half &operator op##=(__half &a, const __half &b) { return a = a op b; }               \
  PORTER_ON_HOST_HALVES __half2 operator op(const __half2 &a, const __half2 &b) { return {a.x op b.x, a.y op b.y}; } \
  PORTER_ON_HOST_HALVES __half2 &operator op##=(__half2 &a, const __half2 &b) { return a = a op b; }            \
  PORTER_ON_HOST_HALVES __half __h##name(__half a, __half b) { return a op b; }
PORTER_HOST_HALF_OPERATOR(+, add)
PORTER_HOST_HALF_OPERATOR(-, sub)
PORTER_HOST_HALF_OPERATOR(*, mul)
PORTER_HOST_HALF_OPERATOR(/, div)
PORTER_HOST_HALF_TEST(==)
PORTER_HOST_HALF_TEST(!=)
PORTER_HOST_HALF_TEST(<)
PORTER_HOST_HALF_TEST(>)
PORTER_HOST_HALF_TEST(<=)
PORTER_HOST_HALF_TEST(>=)
PORTER_ON_HOST_HALVES __half operator-(const __half &a) { return -float(a); }
#endif
#endif
