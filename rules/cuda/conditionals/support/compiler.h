#if defined(__CUDACC__) || defined(__HIPCC__)
#define PORTER_GPU_COMPILER 1
#endif
