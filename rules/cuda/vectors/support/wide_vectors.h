/* CUDA aligns its vectors of 32 bytes to 16. HIP aligns them to 32, which moves the members of a struct that holds
   one, and faults on malloc's memory under AVX. These take their place. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus)
#define PORTER_WIDE_VECTOR(name, T)                   \
  struct alignas(16) porter_##name { T x, y, z, w; }; \
  __host__ __device__ inline porter_##name make_porter_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
PORTER_WIDE_VECTOR(double4, double)
PORTER_WIDE_VECTOR(long4, long)
PORTER_WIDE_VECTOR(ulong4, unsigned long)
PORTER_WIDE_VECTOR(longlong4, long long)
/* rocRAND's headers, which may come later, read this one as an array. */
struct alignas(16) porter_ulonglong4 {
  union { struct { unsigned long long x, y, z, w; }; unsigned long long data[4]; };
};
__host__ __device__ inline porter_ulonglong4 make_porter_ulonglong4(unsigned long long x, unsigned long long y,
                                                                    unsigned long long z, unsigned long long w) {
  return {{{x, y, z, w}}};
}
#define double4 porter_double4
#define long4 porter_long4
#define ulong4 porter_ulong4
#define longlong4 porter_longlong4
#define ulonglong4 porter_ulonglong4
#define make_double4 make_porter_double4
#define make_long4 make_porter_long4
#define make_ulong4 make_porter_ulong4
#define make_longlong4 make_porter_longlong4
#define make_ulonglong4 make_porter_ulonglong4
#endif
