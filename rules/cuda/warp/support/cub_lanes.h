/* porter: needs warp/vote */
/* CUB's view of a warp. hipCUB's functions of these names see the whole wavefront. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace hipcub {
PORTER_DEVICE unsigned porter_LaneId() { return porter_lane(); }
PORTER_DEVICE unsigned porter_WarpId() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32;
}
PORTER_DEVICE unsigned porter_LaneMaskLt() { return porter_lanes_below(); }
PORTER_DEVICE unsigned porter_LaneMaskLe() { return porter_lanes_below() * 2 + 1; }
PORTER_DEVICE unsigned porter_LaneMaskGt() { return ~porter_LaneMaskLe(); }
PORTER_DEVICE unsigned porter_LaneMaskGe() { return ~porter_LaneMaskLt(); }
PORTER_DEVICE int porter_WARP_ANY(int vote, unsigned mask) { return porter_any_sync(mask, vote); }
PORTER_DEVICE int porter_WARP_ALL(int vote, unsigned mask) { return porter_all_sync(mask, vote); }
PORTER_DEVICE int porter_WARP_BALLOT(int vote, unsigned mask) { return porter_ballot_sync(mask, vote); }
}  // namespace hipcub
#elif defined(__CUDACC__)
#define porter_LaneId LaneId
#define porter_WarpId WarpId
#define porter_LaneMaskLt LaneMaskLt
#define porter_LaneMaskLe LaneMaskLe
#define porter_LaneMaskGt LaneMaskGt
#define porter_LaneMaskGe LaneMaskGe
#define porter_WARP_ANY WARP_ANY
#define porter_WARP_ALL WARP_ALL
#define porter_WARP_BALLOT WARP_BALLOT
#endif
