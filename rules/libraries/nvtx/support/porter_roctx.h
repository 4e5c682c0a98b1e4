/* Written by porter: profiler ranges through ROCTX on AMD (link with -lroctx64) and NVTX on NVIDIA.
   porter updates what you have not edited. */
#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__) && __has_include(<nvtx3/nvToolsExt.h>)
#define PORTER_USES_NVTX
#include <nvtx3/nvToolsExt.h>
#elif __has_include(<roctracer/roctx.h>)
#define PORTER_USES_ROCTX
#include <roctracer/roctx.h>
#endif

/* porter: end of sections */
