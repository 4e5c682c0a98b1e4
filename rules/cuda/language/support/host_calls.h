/* A call of a host function from one for both sides. nvcc compiles it for the GPU, where it cannot be made. */
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
template <class T> __device__ T porter_never_returned() { __builtin_trap(); }
#define PORTER_HOST_CALL(...) porter_never_returned<decltype(__VA_ARGS__)>()
#else
#define PORTER_HOST_CALL(...) __VA_ARGS__
#endif
