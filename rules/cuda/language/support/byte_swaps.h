/* Reverses the bytes of an integer. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#define porter_nv_bswap16(x) __builtin_bswap16(x)
#define porter_nv_bswap32(x) __builtin_bswap32(x)
#define porter_nv_bswap64(x) __builtin_bswap64(x)
#else
#define porter_nv_bswap16 __nv_bswap16
#define porter_nv_bswap32 __nv_bswap32
#define porter_nv_bswap64 __nv_bswap64
#endif
