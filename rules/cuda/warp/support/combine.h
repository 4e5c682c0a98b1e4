/* porter: needs warp/shuffle warp/vote */
/* Reductions and scans, in CUDA's order of operations, so that floating-point sums round alike. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Value, class Op> PORTER_DEVICE Value porter_reduce_tile(int width, Value value, Op &op) {
#pragma unroll
  for (int step = width / 2; step > 0; step /= 2) value = op(value, porter_read_lane(value, __lane_id() ^ step));
  return value;
}
template <class Value, class Op> PORTER_DEVICE Value porter_scan_tile(int width, Value value, Op &op) {
#pragma unroll
  for (int step = 1; step < width; step *= 2) {
    Value earlier = porter_read_lane(value, __lane_id() - step);
    if ((int)(__lane_id() & (width - 1)) >= step) value = op(value, earlier);
  }
  return value;
}
PORTER_DEVICE int porter_highest_lane(unsigned lanes) { return lanes ? (__lane_id() | 31) - __builtin_clz(lanes) : -1; }
/* Any set of lanes. Each step doubles the distance to the member that a lane reads from. */
template <class Value, class Op> PORTER_DEVICE Value porter_scan_lanes(unsigned members, Value value, Op &op) {
  int source = porter_highest_lane(members & porter_lanes_below());
#pragma unroll
  for (int step = 1; step < 32; step *= 2) {
    Value earlier = porter_read_lane(value, source);
    int further = porter_read_lane(source, source);
    if (source >= 0) value = op(value, earlier), source = further;
  }
  return value;
}
template <class Value, class Op> PORTER_DEVICE Value porter_reduce_lanes(unsigned members, Value value, Op &op) {
  Value result = value;
  if (__ballot(members == ~0u)) result = porter_reduce_tile(32, value, op);
  if (__ballot(members != ~0u)) {
    Value total = porter_read_lane(porter_scan_lanes(members, value, op), porter_highest_lane(members));
    if (members != ~0u) result = total;
  }
  return result;
}
#endif
