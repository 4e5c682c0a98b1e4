/* porter: needs warp/lanes */
/* The lanes are already in step. The fences keep the compiler from moving memory accesses across. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
PORTER_DEVICE void porter_syncwarp(unsigned = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#elif defined(__CUDACC__)
#define porter_syncwarp __syncwarp
#endif
