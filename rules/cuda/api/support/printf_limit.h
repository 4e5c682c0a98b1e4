/* printf has no buffer to size on AMD, where this call would return hipErrorUnsupportedLimit. */
#ifdef __HIP_PLATFORM_AMD__
static inline hipError_t porter_nothing_to_set(void) { return hipSuccess; }
#define PORTER_PRINTF_LIMIT(...) porter_nothing_to_set()
#else
#define PORTER_PRINTF_LIMIT(...) __VA_ARGS__
#endif
