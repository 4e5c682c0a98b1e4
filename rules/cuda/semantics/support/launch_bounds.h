/* CUDA's second launch bound counts blocks on a multiprocessor. HIP's counts wavefronts on one of a compute
   unit's four SIMD units, each of which holds at most eight. */
#ifdef __HIP_PLATFORM_AMD__
#define PORTER_WAVES(threads, blocks) ((((threads) + 63) / 64 * (blocks) + 3) / 4)
#define PORTER_LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__((threads), (PORTER_WAVES(threads, blocks) > 8 ? 8 : PORTER_WAVES(threads, blocks) + !(blocks)))
#else
#define PORTER_LAUNCH_BOUNDS __launch_bounds__
#endif
