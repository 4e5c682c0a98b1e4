/* hipBLAS cannot pack or unpack a triangle. Its columns are contiguous in both forms, so copies do it. */
#ifdef PORTER_USES_HIPBLAS
static inline hipblasStatus_t porter_copy_triangle(hipblasHandle_t handle, hipblasFillMode_t fill, int n, size_t size,
                                                   const void *full, int leading, const void *packed, int packs) {
  hipStream_t stream;
  hipblasStatus_t status = hipblasGetStream(handle, &stream);
  char *in_packed = (char *)packed;
  int j;
  if (n < 0 || leading < n) return HIPBLAS_STATUS_INVALID_VALUE;
  for (j = 0; j < n && status == HIPBLAS_STATUS_SUCCESS; j++) {
    const int upper = fill == HIPBLAS_FILL_MODE_UPPER;
    const size_t bytes = (upper ? j + 1 : n - j) * size;
    char *in_full = (char *)full + ((size_t)j * leading + (upper ? 0 : j)) * size;
    if (hipMemcpyAsync(packs ? in_packed : in_full, packs ? in_full : in_packed, bytes, hipMemcpyDeviceToDevice,
                       stream) != hipSuccess)
      status = HIPBLAS_STATUS_EXECUTION_FAILED;
    in_packed += bytes;
  }
  return status;
}
#define porter_stpttr(h, fill, n, ap, a, lda) porter_copy_triangle(h, fill, n, 4, a, lda, ap, 0)
#define porter_strttp(h, fill, n, a, lda, ap) porter_copy_triangle(h, fill, n, 4, a, lda, ap, 1)
#define porter_dtpttr(h, fill, n, ap, a, lda) porter_copy_triangle(h, fill, n, 8, a, lda, ap, 0)
#define porter_dtrttp(h, fill, n, a, lda, ap) porter_copy_triangle(h, fill, n, 8, a, lda, ap, 1)
#define porter_ctpttr(h, fill, n, ap, a, lda) porter_copy_triangle(h, fill, n, 8, a, lda, ap, 0)
#define porter_ctrttp(h, fill, n, a, lda, ap) porter_copy_triangle(h, fill, n, 8, a, lda, ap, 1)
#define porter_ztpttr(h, fill, n, ap, a, lda) porter_copy_triangle(h, fill, n, 16, a, lda, ap, 0)
#define porter_ztrttp(h, fill, n, a, lda, ap) porter_copy_triangle(h, fill, n, 16, a, lda, ap, 1)
#else
#define porter_stpttr cublasStpttr
#define porter_strttp cublasStrttp
#define porter_dtpttr cublasDtpttr
#define porter_dtrttp cublasDtrttp
#define porter_ctpttr cublasCtpttr
#define porter_ctrttp cublasCtrttp
#define porter_ztpttr cublasZtpttr
#define porter_ztrttp cublasZtrttp
#endif
