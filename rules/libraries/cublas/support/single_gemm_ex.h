/* These are the general gemm, computing in single precision. */
#ifdef PORTER_USES_HIPBLAS
#define porter_sgemm_ex(...) hipblasGemmEx(__VA_ARGS__, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT)
#define porter_cgemm_ex porter_sgemm_ex
#define porter_cgemm3m_ex porter_sgemm_ex
#else
#define porter_sgemm_ex cublasSgemmEx
#define porter_cgemm_ex cublasCgemmEx
#define porter_cgemm3m_ex cublasCgemm3mEx
#endif
