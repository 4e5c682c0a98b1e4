/* Written by porter: what this tree used from OpenACC's runtime library, in terms of OpenMP.
   porter updates what you have not edited. */
#ifdef _OPENMP
#include <omp.h>
#include <stddef.h>

/* porter: end of sections */
#endif
