/* Written by porter: what this tree needs from CUDA that HIP lacks or does differently.
   It suits ROCm 6.2 to 7.x and NVIDIA. porter updates what you have not edited. */
#ifdef _OPENMP
#include <stdio.h> /* where clang offloads, its own does not compile inside extern "C++" */
#endif
#ifdef __cplusplus
extern "C++" { /* also where C headers are included inside extern "C" */
#endif
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#endif

/* porter: end of sections */
#ifdef __cplusplus
}
#endif
