/* porter: needs dialect/preferred */
/* HIP's __ldg takes no bfloat16. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <hip/hip_bf16.h>
__device__ inline __hip_bfloat16 __ldg(const __hip_bfloat16 *address) PORTER_PREFERRED { return *address; }
__device__ inline __hip_bfloat162 __ldg(const __hip_bfloat162 *address) PORTER_PREFERRED { return *address; }
#endif
