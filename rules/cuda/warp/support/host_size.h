/* The host sizes blocks and buffers by the same 32-lane warps that the kernels work with. */
#define porter_warp_size_of(reported) ((void)(reported), 32)
#if defined(__HIP_PLATFORM_AMD__)
static inline hipError_t porter_warp_size_query(int *lanes, hipError_t status) {
  if (status == hipSuccess) *lanes = 32;
  return status;
}
#else
#define porter_warp_size_query(lanes, status) (status)
#endif
