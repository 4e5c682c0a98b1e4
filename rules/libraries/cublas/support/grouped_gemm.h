/* porter: needs cublas/compute_type */
/* hipBLAS has no grouped gemm: these multiply one group of equally shaped matrices after another. */
#ifdef PORTER_USES_HIPBLAS
#define PORTER_GROUPED_GEMM(name, batched, T)                                                               \
  static inline hipblasStatus_t name(                                                                       \
      hipblasHandle_t handle, const hipblasOperation_t *op_a, const hipblasOperation_t *op_b, const int *m, \
      const int *n, const int *k, const T *alpha, const T *const *a, const int *lda, const T *const *b,     \
      const int *ldb, const T *beta, T *const *c, const int *ldc, int groups, const int *sizes) {           \
    hipblasStatus_t status = HIPBLAS_STATUS_SUCCESS;                                                        \
    int g, first = 0;                                                                                       \
    for (g = 0; g < groups && status == HIPBLAS_STATUS_SUCCESS; first += sizes[g++])                        \
      status = batched(handle, op_a[g], op_b[g], m[g], n[g], k[g], alpha + g, a + first, lda[g], b + first, \
                       ldb[g], beta + g, c + first, ldc[g], sizes[g]);                                      \
    return status;                                                                                          \
  }
PORTER_GROUPED_GEMM(porter_sgemm_grouped, hipblasSgemmBatched, float)
PORTER_GROUPED_GEMM(porter_dgemm_grouped, hipblasDgemmBatched, double)

static inline hipblasStatus_t porter_gemm_grouped_ex(
    hipblasHandle_t handle, const hipblasOperation_t *op_a, const hipblasOperation_t *op_b, const int *m,
    const int *n, const int *k, const void *alpha, const void *const *a, hipDataType a_type, const int *lda,
    const void *const *b, hipDataType b_type, const int *ldb, const void *beta, void *const *c, hipDataType c_type,
    const int *ldc, int groups, const int *sizes, hipblasComputeType_t compute) {
  /* cuBLAS's grouped gemm is real, and scales in single or double precision. */
  const size_t scale = c_type == HIP_R_64F ? sizeof(double) : sizeof(float);
  hipblasStatus_t status = HIPBLAS_STATUS_SUCCESS;
  int g, first = 0;
  for (g = 0; g < groups && status == HIPBLAS_STATUS_SUCCESS; first += sizes[g++])
    status = hipblasGemmBatchedEx(handle, op_a[g], op_b[g], m[g], n[g], k[g], (const char *)alpha + g * scale,
                                  (const void **)a + first, a_type, lda[g], (const void **)b + first, b_type,
                                  ldb[g], (const char *)beta + g * scale, (void **)c + first, c_type, ldc[g],
                                  sizes[g], porter_compute_type(compute), HIPBLAS_GEMM_DEFAULT);
  return status;
}
#else
#define porter_gemm_grouped_ex cublasGemmGroupedBatchedEx
#define porter_sgemm_grouped cublasSgemmGroupedBatched
#define porter_dgemm_grouped cublasDgemmGroupedBatched
#endif
