/* porter: needs dialect/preferred */
/* CUDA's counts are signed and its __umul24 is not. HIP has it the other way round, which changes 32 - 2 * __popc(x). */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline int __popc(unsigned x) PORTER_PREFERRED { return __builtin_popcount(x); }
__device__ inline int __popcll(unsigned long long x) PORTER_PREFERRED { return __builtin_popcountll(x); }
#define PORTER_FIRST_BIT(name, builtin, T) \
  __device__ inline int name(T x) PORTER_PREFERRED { return builtin(x); } \
  __device__ inline int name(unsigned T x) PORTER_PREFERRED { return builtin(x); }
PORTER_FIRST_BIT(__ffs, __builtin_ffs, int)
PORTER_FIRST_BIT(__ffs, __builtin_ffs, long)
PORTER_FIRST_BIT(__ffsll, __builtin_ffsll, int)
PORTER_FIRST_BIT(__ffsll, __builtin_ffsll, long)
PORTER_FIRST_BIT(__ffsll, __builtin_ffsll, long long)
__device__ inline unsigned __umul24(unsigned x, unsigned y) PORTER_PREFERRED { return (x & 0xffffff) * (y & 0xffffff); }
#endif
