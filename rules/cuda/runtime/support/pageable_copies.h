/* porter: needs runtime/error_memory */
/* CUDA has read a pageable source by the time that these copies return. ROCm may read it later, so wait for it. */
#ifdef __HIP_PLATFORM_AMD__
static inline hipError_t porter_await_source(hipError_t error, const void *source, hipStream_t stream) {
  hipPointerAttribute_t memory;
  hipStreamCaptureStatus capture;
  if (error != hipSuccess || !source) return error;
  if (hipPointerGetAttributes(&memory, source) == hipSuccess && memory.type != hipMemoryTypeUnregistered) return error;
  if (hipStreamIsCapturing(stream, &capture) == hipSuccess && capture != hipStreamCaptureStatusNone) return error;
  return hipStreamSynchronize(stream);
}
static inline hipError_t porter_cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t pitch, size_t width,
                                                  size_t height, hipMemcpyKind kind, hipStream_t stream __dparm(0)) {
  porter_keep_error();
  return porter_await_source(hipMemcpy2DAsync(to, to_pitch, from, pitch, width, height, kind, stream), from, stream);
}
static inline hipError_t porter_cudaMemcpy2DToArrayAsync(hipArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                                         size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream __dparm(0)) {
  porter_keep_error();
  return porter_await_source(hipMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, stream), from, stream);
}
static inline hipError_t porter_cudaMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream __dparm(0)) {
  porter_keep_error();
  return porter_await_source(hipMemcpy3DAsync(copy, stream), copy && !copy->srcArray ? copy->srcPtr.ptr : NULL, stream);
}
static inline hipError_t porter_cuMemcpy2DAsync(const hip_Memcpy2D *copy, hipStream_t stream) {
  const void *from = copy && copy->srcMemoryType == hipMemoryTypeHost ? copy->srcHost : NULL;
  porter_keep_error();
  return porter_await_source(hipMemcpyParam2DAsync(copy, stream), from, stream);
}
static inline hipError_t porter_cuMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream) {
  const void *from = copy && copy->srcMemoryType == hipMemoryTypeHost ? copy->srcHost : NULL;
  porter_keep_error();
  return porter_await_source(hipDrvMemcpy3DAsync(copy, stream), from, stream);
}
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define porter_cudaMemcpy2DAsync hipMemcpy2DAsync
#define porter_cudaMemcpy2DToArrayAsync hipMemcpy2DToArrayAsync
#define porter_cudaMemcpy3DAsync hipMemcpy3DAsync
#define porter_cuMemcpy2DAsync hipMemcpyParam2DAsync
#define porter_cuMemcpy3DAsync hipDrvMemcpy3DAsync
#else
#define porter_cudaMemcpy2DAsync cudaMemcpy2DAsync
#define porter_cudaMemcpy2DToArrayAsync cudaMemcpy2DToArrayAsync
#define porter_cudaMemcpy3DAsync cudaMemcpy3DAsync
#define porter_cuMemcpy2DAsync cuMemcpy2DAsync
#define porter_cuMemcpy3DAsync cuMemcpy3DAsync
#endif
