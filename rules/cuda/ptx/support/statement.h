/* NVIDIA builds keep the PTX. AMD builds run the C++ after it. */
#if defined(__HIP_PLATFORM_AMD__)
#define PORTER_PTX(ptx, ...) \
  do {                       \
    __VA_ARGS__;             \
  } while (0)
#else
#define PORTER_PTX(ptx, ...) ptx
#endif
