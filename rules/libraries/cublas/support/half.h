/* The type through which the library takes half-precision data. */
#ifdef PORTER_USES_HIPBLAS
#define PORTER_BLAS_HALF hipblasHalf
#else
#define PORTER_BLAS_HALF __half
#endif
