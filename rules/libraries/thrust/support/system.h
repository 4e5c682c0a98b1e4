/* Thrust's GPU back end is `cuda` on NVIDIA and `hip` in rocThrust. */
#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#define PORTER_THRUST_GPU cuda
#define PORTER_THRUST_GPU_CATEGORY cuda_category
#define PORTER_THRUST_GPU_SYSTEM THRUST_DEVICE_SYSTEM_CUDA
#else
#define PORTER_THRUST_GPU hip
#define PORTER_THRUST_GPU_CATEGORY hip_category
#define PORTER_THRUST_GPU_SYSTEM THRUST_DEVICE_SYSTEM_HIP
#endif
