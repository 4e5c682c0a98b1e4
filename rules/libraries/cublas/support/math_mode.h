/* rocBLAS refuses cuBLAS's math modes. Its default keeps full precision, and uses matrix cores where it can. */
#ifdef PORTER_USES_HIPBLAS
static inline hipblasMath_t porter_math_mode(hipblasMath_t mode) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return mode;
#else
  return mode == HIPBLAS_XF32_XDL_MATH ? mode : HIPBLAS_DEFAULT_MATH;
#endif
}
#else
#define porter_math_mode(mode) (mode)
#endif
