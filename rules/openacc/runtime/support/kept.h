#ifndef _OPENACC
/* porter: end of lines */
#endif
