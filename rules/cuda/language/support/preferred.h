/* Marks a function of the project's that HIP also has, so that calls still reach the project's. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__clang__)
#define PORTER_PREFERRED __attribute__((enable_if(true, "preferred to HIP's")))
#else
#define PORTER_PREFERRED
#endif
/* GCC lacks that mark. An operator that does the same as HIP's becomes a template there, and so loses the tie. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(__clang__)
#define PORTER_ELEMENT_WISE template <class = void>
#else
#define PORTER_ELEMENT_WISE
#endif
