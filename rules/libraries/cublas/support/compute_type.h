/* rocBLAS refuses the FAST and PEDANTIC compute types. The plain ones are at least as precise. */
#ifdef PORTER_USES_HIPBLAS
static inline hipblasComputeType_t porter_compute_type(hipblasComputeType_t type) {
#ifndef __HIP_PLATFORM_NVIDIA__
  switch (type) {
    case HIPBLAS_COMPUTE_16F_PEDANTIC: return HIPBLAS_COMPUTE_16F;
    case HIPBLAS_COMPUTE_32F_PEDANTIC:
    case HIPBLAS_COMPUTE_32F_FAST_16F:
    case HIPBLAS_COMPUTE_32F_FAST_16BF:
    case HIPBLAS_COMPUTE_32F_FAST_TF32: return HIPBLAS_COMPUTE_32F;
    case HIPBLAS_COMPUTE_64F_PEDANTIC: return HIPBLAS_COMPUTE_64F;
    case HIPBLAS_COMPUTE_32I_PEDANTIC: return HIPBLAS_COMPUTE_32I;
    default: break;
  }
#endif
  return type;
}

#ifdef __cplusplus
/* cuBLAS also takes a data type in place of the compute type. */
extern "C++" inline hipblasComputeType_t porter_compute_type(hipDataType type) {
  if (type == HIP_R_64F || type == HIP_C_64F) return HIPBLAS_COMPUTE_64F;
  if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
  return type == HIP_R_16F ? HIPBLAS_COMPUTE_16F : HIPBLAS_COMPUTE_32F;
}
#endif
#else
#define porter_compute_type(type) (type)
#endif
