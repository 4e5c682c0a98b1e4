/* ROCm 6 has no 16-bit atomicCAS. This is a template so that any other is preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
template <class = void>
__device__ inline unsigned short atomicCAS(unsigned short *address, unsigned short expected, unsigned short value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                       __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}
#endif
