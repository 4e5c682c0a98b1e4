/* Written by porter: what this tree needs from cuBLAS that hipBLAS lacks or does differently.
   It suits ROCm 6.2 to 7.x, HIP on NVIDIA, and plain CUDA. porter updates what you have not edited. */
#ifdef _OPENMP
#include <stdio.h> /* where clang offloads, its own does not compile inside extern "C++" */
#endif
#ifdef __cplusplus
extern "C++" { /* also where C headers are included inside extern "C" */
#endif
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#define PORTER_USES_HIPBLAS
#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#endif

/* porter: end of sections */
#ifdef __cplusplus
}
#endif
