/* hipSOLVER has no name of its own for cuSOLVER's integer. */
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
typedef int porter_solver_int;
#else
#define porter_solver_int cusolver_int_t
#endif
