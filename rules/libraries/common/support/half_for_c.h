/* hipRAND's header names this type, which HIP gives to C++ alone. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(__cplusplus)
typedef unsigned short __half;
#endif
