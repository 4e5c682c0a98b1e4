/* CUDA's names, as AMD spells them. */
#ifdef __HIP_PLATFORM_AMD__
/* porter: end of lines */
#endif
