/* A warp keeps its 32 lanes. A 64-lane wavefront holds two, so masks and lane arithmetic stay as they were. */
#if defined(__HIPCC__) || defined(__CUDACC__)
#define porter_warp_size 32
#else
#define porter_warp_size warpSize
#endif
