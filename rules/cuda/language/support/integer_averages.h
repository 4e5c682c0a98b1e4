/* porter: needs dialect/preferred */
/* In ROCm 6 the signed averages give only 0 or 1, and the unsigned ones overflow. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline int __hadd(int x, int y) PORTER_PREFERRED { return (0ll + x + y) >> 1; }
__device__ inline int __rhadd(int x, int y) PORTER_PREFERRED { return (1ll + x + y) >> 1; }
__device__ inline unsigned __uhadd(unsigned x, unsigned y) PORTER_PREFERRED { return (0ull + x + y) >> 1; }
__device__ inline unsigned __urhadd(unsigned x, unsigned y) PORTER_PREFERRED { return (1ull + x + y) >> 1; }
#endif
