/* ROCm 6 declares these for a context, but they do nothing and return hipErrorNotSupported. A context is a device. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#define porter_cuCtxSynchronize (hipDeviceSynchronize)
#define porter_cuCtxGetFlags (hipGetDeviceFlags)
#define porter_cuCtxGetCacheConfig (hipDeviceGetCacheConfig)
#define porter_cuCtxSetCacheConfig (hipDeviceSetCacheConfig)
#else
#define porter_cuCtxSynchronize cuCtxSynchronize
#define porter_cuCtxGetFlags cuCtxGetFlags
#define porter_cuCtxGetCacheConfig cuCtxGetCacheConfig
#define porter_cuCtxSetCacheConfig cuCtxSetCacheConfig
#endif
/* AMD's shared memory has one bank size. */
#ifdef __HIP_PLATFORM_AMD__
#define porter_cuCtxSetSharedMemConfig(config) ((void)(config), hipSuccess)
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define porter_cuCtxSetSharedMemConfig (hipCtxSetSharedMemConfig)
#else
#define porter_cuCtxSetSharedMemConfig cuCtxSetSharedMemConfig
#endif
