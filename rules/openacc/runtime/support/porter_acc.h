/* Written by porter: what this tree used from OpenACC's runtime library, in terms of OpenMP.
   You may edit it: porter only ever adds sections. */
#ifdef _OPENMP
#include <omp.h>
#include <stddef.h>

/* porter: end of sections */
#endif
