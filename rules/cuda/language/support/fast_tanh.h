/* HIP has no approximate tanh. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline float porter_tanhf(float x) { return tanhf(x); }
#else
#define porter_tanhf __tanhf
#endif
