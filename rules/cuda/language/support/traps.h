/* Stopping and pausing a thread. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline void porter_trap() { __builtin_trap(); }
__device__ inline void porter_brkpt() { __builtin_debugtrap(); }
/* One step sleeps about 64 cycles. CUDA promises only a time between none and twice what is asked. */
__device__ inline void porter_nanosleep(unsigned nanoseconds) {
  for (unsigned slept = 0; slept < nanoseconds && slept < 1000000; slept += 64) __builtin_amdgcn_s_sleep(1);
}
#else
#define porter_trap __trap
#define porter_brkpt __brkpt
#define porter_nanosleep __nanosleep
#endif
