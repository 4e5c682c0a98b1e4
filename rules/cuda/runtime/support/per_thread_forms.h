/* With a default stream for each thread, HIP swaps these functions for ones that lack CUDA's templates and default
   stream. The parentheses keep macros off the names. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus) && defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define PORTER_WITHOUT_STREAM(name, parameters, ...) \
  template <class = void> inline hipError_t(name) parameters { return (name)(__VA_ARGS__, hipStream_t()); }
PORTER_WITHOUT_STREAM(hipMemcpyAsync_spt, (void *to, const void *from, size_t bytes, hipMemcpyKind kind), to, from, bytes, kind)
PORTER_WITHOUT_STREAM(hipMemcpy2DAsync_spt,
                      (void *to, size_t to_pitch, const void *from, size_t pitch, size_t width, size_t height, hipMemcpyKind kind),
                      to, to_pitch, from, pitch, width, height, kind)
PORTER_WITHOUT_STREAM(hipMemcpy2DToArrayAsync_spt,
                      (hipArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width, size_t height, hipMemcpyKind kind),
                      to, x, y, from, pitch, width, height, kind)
PORTER_WITHOUT_STREAM(hipMemcpy2DFromArrayAsync_spt,
                      (void *to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width, size_t height, hipMemcpyKind kind),
                      to, pitch, from, x, y, width, height, kind)
PORTER_WITHOUT_STREAM(hipMemsetAsync_spt, (void *to, int value, size_t bytes), to, value, bytes)
PORTER_WITHOUT_STREAM(hipMemset2DAsync_spt, (void *to, size_t pitch, int value, size_t width, size_t height), to, pitch, value, width, height)
PORTER_WITHOUT_STREAM(hipMemset3DAsync_spt, (hipPitchedPtr to, int value, hipExtent extent), to, value, extent)

template <class T> inline hipError_t(hipMemcpyToSymbol_spt)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                                            hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return (hipMemcpyToSymbol_spt)((const void *)&symbol, from, bytes, offset, kind);
}
template <class T> inline hipError_t(hipMemcpyFromSymbol_spt)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                                              hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return (hipMemcpyFromSymbol_spt)(to, (const void *)&symbol, bytes, offset, kind);
}
template <class T> inline hipError_t(hipMemcpyToSymbolAsync_spt)(const T &symbol, const void *from, size_t bytes, size_t offset,
                                                                 hipMemcpyKind kind, hipStream_t stream = 0) {
  return (hipMemcpyToSymbolAsync_spt)((const void *)&symbol, from, bytes, offset, kind, stream);
}
template <class T> inline hipError_t(hipMemcpyFromSymbolAsync_spt)(void *to, const T &symbol, size_t bytes, size_t offset,
                                                                   hipMemcpyKind kind, hipStream_t stream = 0) {
  return (hipMemcpyFromSymbolAsync_spt)(to, (const void *)&symbol, bytes, offset, kind, stream);
}
template <class... Parameters> inline hipError_t(hipLaunchCooperativeKernel_spt)(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                                                                 void **arguments, unsigned shared, hipStream_t stream) {
  return (hipLaunchCooperativeKernel_spt)((const void *)kernel, grid, block, arguments, shared, stream);
}
#endif
