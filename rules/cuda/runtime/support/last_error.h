/* porter: needs runtime/error_memory runtime/launches */
/* Gives the error that was put aside to whoever asks for the last one. */
#if defined(__HIP_PLATFORM_AMD__) && HIP_VERSION_MAJOR < 7
static inline hipError_t porter_last_error(int clears) {
  hipError_t error;
  porter_keep_error();
  error = porter_kept_error;
  if (clears) porter_kept_error = hipSuccess, (void)hipGetLastError();
  return error;
}
static inline hipError_t porter_status(hipError_t status) { return status; }
#define hipGetLastError() porter_last_error(1)
#define hipPeekAtLastError() porter_last_error(0)
#define PORTER_KEEPING_ERROR(...) porter_status((porter_keep_error(), __VA_ARGS__))
#endif
