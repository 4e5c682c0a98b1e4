/* Marks arguments that CUDA's own function takes and HIP's does not. */
#ifdef __HIP_PLATFORM_AMD__
#define PORTER_NVIDIA_ONLY(...)
#else
#define PORTER_NVIDIA_ONLY(...) __VA_ARGS__
#endif
