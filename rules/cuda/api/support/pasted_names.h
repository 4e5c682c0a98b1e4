/* Names that the project's macros paste together, and that HIP spells irregularly. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
/* porter: end of lines */
#endif
