/* porter: needs cublas/legacy */
/* The legacy routines that this tree calls. */
/* porter: end of lines */
