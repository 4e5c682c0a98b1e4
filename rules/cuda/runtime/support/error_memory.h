/* CUDA keeps an error until it is read. Before ROCm 7 every call overwrites it, so it is put aside here first. */
#ifdef __HIP_PLATFORM_AMD__
#if HIP_VERSION_MAJOR < 7
__attribute__((weak, visibility("default"))) __thread hipError_t porter_kept_error;
static inline void porter_keep_error(void) {
  const hipError_t error = hipPeekAtLastError();
  if (error != hipSuccess && error != hipErrorNotReady) porter_kept_error = error;
}
#else
static inline void porter_keep_error(void) {}
#endif
#endif
