/* porter: needs runtime/error_memory */
/* What happens before each launch. clang starts a launch with the function of this name that was declared last. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__) && !defined(PORTER_LAUNCHES)
#define PORTER_LAUNCHES
#include <stdio.h>
/* nvcc sizes a thread's stack for indirect calls. AMD gives them 1 KiB unless the limit is raised. */
inline void porter_reserve_stack(size_t bytes) {
  size_t limit;
  if (hipDeviceGetLimit(&limit, hipLimitStackSize) == hipSuccess && limit < bytes) (void)hipDeviceSetLimit(hipLimitStackSize, bytes);
}
inline hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, hipStream_t stream = 0, bool = true) {
  hipError_t (*const hips_own)(dim3, dim3, size_t, hipStream_t) = __hipPushCallConfiguration;
  porter_keep_error();
  if (size_t(grid.x) * block.x >> 32) fputs("A kernel is not run: AMD GPUs take fewer than 2^32 threads along x.\n", stderr);
  /* porter: end of lines */
  return hips_own(grid, block, shared, stream);
}
#endif
