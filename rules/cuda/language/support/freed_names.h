/* Names that HIP's headers take for their own use, and that CUDA leaves to the program. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(PORTER_NAMES_ARE_FREED)
#define PORTER_NAMES_ARE_FREED
/* porter: end of lines */
#endif
