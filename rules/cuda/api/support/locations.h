/* CUDA 13 names a place in memory by a struct. HIP takes a device number, and ROCm 6 has no value for the host. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#define PORTER_DEVICE_OF(place) ((place).type == hipMemLocationTypeDevice ? (place).id : hipCpuDeviceId)
#else
#define PORTER_DEVICE_OF(place) place
#endif
#ifdef __HIP_PLATFORM_AMD__
#define porter_cudaMemLocationTypeHost ((hipMemLocationType)2)
#else
#define porter_cudaMemLocationTypeHost cudaMemLocationTypeHost
#endif
