/* HIP's return hipErrorNotSupported on AMD, which stops a program that checks them. rocprof records the whole run. */
#ifdef __HIP_PLATFORM_AMD__
static inline hipError_t porter_no_profiler(void) { return hipSuccess; }
#define porter_cudaProfilerStart porter_no_profiler
#define porter_cudaProfilerStop porter_no_profiler
#define porter_cuProfilerStart porter_no_profiler
#define porter_cuProfilerStop porter_no_profiler
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define porter_cudaProfilerStart (hipProfilerStart)
#define porter_cudaProfilerStop (hipProfilerStop)
#define porter_cuProfilerStart (hipProfilerStart)
#define porter_cuProfilerStop (hipProfilerStop)
#else
#define porter_cudaProfilerStart cudaProfilerStart
#define porter_cudaProfilerStop cudaProfilerStop
#define porter_cuProfilerStart cuProfilerStart
#define porter_cuProfilerStop cuProfilerStop
#endif
