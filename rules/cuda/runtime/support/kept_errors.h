/* porter: needs runtime/last_error */
/* The calls that this tree makes, each of which would overwrite the last error. */
#if defined(__HIP_PLATFORM_AMD__) && HIP_VERSION_MAJOR < 7
/* porter: end of lines */
#endif
