/* What warpSize was before ROCm 7: a constant, which is 64 on the host and on data-centre GPUs. */
#if defined(__HIP_PLATFORM_AMD__) && (!defined(__HIP_DEVICE_COMPILE__) || defined(__GFX8__) || defined(__GFX9__))
#define porter_wavefront_size 64
#else
#define porter_wavefront_size 32
#endif
