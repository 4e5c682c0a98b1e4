/* CUDA's headers give __align__ to the host's compiler too. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(__align__)
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
