/* A 64-lane wavefront holds two warps. Each sees lanes 0 to 31 and 32-bit masks, as on NVIDIA. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
#define PORTER_DEVICE __device__ __forceinline__
PORTER_DEVICE unsigned porter_lane() { return __lane_id() & 31; }
PORTER_DEVICE unsigned porter_lanes_below() { return (1u << porter_lane()) - 1; }
/* This warp's half of a mask of the wavefront. */
PORTER_DEVICE unsigned porter_own_half(unsigned long long wavefront) { return wavefront >> (__lane_id() & 32); }
#endif
