/* porter: needs warp/tiles warp/combine */
/* reduce and the scans of cooperative groups. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
#define PORTER_OPERATOR(name, combined)                                               \
  template <class Value> struct name {                                                \
    PORTER_DEVICE Value operator()(Value one, Value other) const { return combined; } \
  };
PORTER_OPERATOR(plus, one + other)
PORTER_OPERATOR(less, other < one ? other : one)
PORTER_OPERATOR(greater, one < other ? other : one)
PORTER_OPERATOR(bit_and, one &other)
PORTER_OPERATOR(bit_or, one | other)
PORTER_OPERATOR(bit_xor, one ^ other)

template <unsigned Size, class Value, class Op>
PORTER_DEVICE Value reduce_over(const tile_of<Size, true> &, Value value, Op &op) {
  return porter_reduce_tile(Size, value, op);
}
template <class Value, class Op> PORTER_DEVICE Value reduce_over(const lane_group &group, Value value, Op &op) {
  return porter_reduce_lanes(group.lane_mask(), value, op);
}
template <unsigned Size, class Value, class Op>
PORTER_DEVICE Value scan_over(const tile_of<Size, true> &, Value value, Op &op) {
  return porter_scan_tile(Size, value, op);
}
template <class Value, class Op> PORTER_DEVICE Value scan_over(const lane_group &group, Value value, Op &op) {
  return porter_scan_lanes(group.lane_mask(), value, op);
}

template <class Group, class Value, class Op>
PORTER_DEVICE auto reduce(const Group &group, Value value, Op op) -> decltype(op(value, value)) {
  return reduce_over(group, value, op);
}
template <class Group, class Value, class Op = plus<Value> >
PORTER_DEVICE Value inclusive_scan(const Group &group, Value value, Op op = Op()) {
  return scan_over(group, value, op);
}
template <class Group, class Value, class Op = plus<Value> >
PORTER_DEVICE Value exclusive_scan(const Group &group, Value value, Op op = Op()) {
  Value earlier = group.shfl_up(scan_over(group, value, op), 1);
  return group.thread_rank() ? earlier : Value();
}
}  // namespace porter_cg
#elif defined(__CUDACC__)
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#endif
