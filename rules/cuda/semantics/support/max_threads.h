/* The largest block that a kernel is launched with. Unless told, HIP plans for 1,024 threads and leaves each 128
   registers. A larger launch fails on AMD: after you add or change one, `porter apply` updates the number. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
#define PORTER_MAX_THREADS(threads) __launch_bounds__(threads)
#else
#define PORTER_MAX_THREADS(threads)
#endif
