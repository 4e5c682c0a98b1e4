/* HIP offers about what CUDA 11.8 does. */
#ifndef PORTER_ON_AMD
#if defined(__HIP_PLATFORM_AMD__)
#define PORTER_ON_AMD(amd, nvidia) amd
#else
#define PORTER_ON_AMD(amd, nvidia) nvidia
#endif
#endif
/* porter: end of lines */
