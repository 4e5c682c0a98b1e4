/* porter: needs warp/tiles */
/* Groups of any lanes of one warp. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
struct coalesced_group : lane_group {
  PORTER_DEVICE coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
      : lane_group(lanes, __builtin_popcount(lanes & porter_lanes_below()), __builtin_popcount(lanes), meta_rank,
                   meta_size) {}
  PORTER_DEVICE unsigned thread_rank() const { return thread_group::thread_rank(); }
  PORTER_DEVICE unsigned num_threads() const { return thread_group::size(); }
  PORTER_DEVICE unsigned size() const { return thread_group::size(); }
  template <class Value> PORTER_DEVICE Value shfl(PORTER_MAYBE_UNSET Value value, int rank) const {
    return porter_read_lane(value, porter_source(porter_nth_bit(lane_mask(), rank & 31), 32));
  }
  template <class Value> PORTER_DEVICE Value shfl_up(PORTER_MAYBE_UNSET Value value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class Value> PORTER_DEVICE Value shfl_down(PORTER_MAYBE_UNSET Value value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }
  PORTER_DEVICE unsigned ballot(int vote) const { return by_rank(porter_ballot(vote)); }
  template <class Value> PORTER_DEVICE unsigned match_any(Value value) const {
    return by_rank(porter_match_any_sync(lane_mask(), value));
  }
  template <class Value> PORTER_DEVICE unsigned match_all(Value value, int &all_match) const {
    return by_rank(porter_match_all_sync(lane_mask(), value, &all_match));
  }

 private:
  PORTER_DEVICE unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0, rank = 0;
    for (unsigned left = lane_mask(); left; left &= left - 1) ranks |= (lanes >> __builtin_ctz(left) & 1) << rank++;
    return ranks;
  }
};

PORTER_DEVICE coalesced_group coalesced_threads() { return coalesced_group(porter_activemask(), 0, 1); }
PORTER_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  if (parent.size() <= size) return parent;
  return coalesced_group(own_run(parent.lane_mask(), size), parent.thread_rank() / size,
                         (parent.size() + size - 1) / size);
}
PORTER_DEVICE coalesced_group binary_partition(const lane_group &parent, bool side) {
  unsigned ayes = porter_ballot_sync(parent.lane_mask(), side), peers = side ? ayes : parent.lane_mask() & ~ayes;
  bool split = peers != parent.lane_mask();
  return coalesced_group(peers, split && side, 1 + split);
}
PORTER_DEVICE coalesced_group labeled_partition(const lane_group &parent, bool side) {
  return binary_partition(parent, side);
}
template <class Label> PORTER_DEVICE coalesced_group labeled_partition(const lane_group &parent, Label label) {
  unsigned peers = porter_match_any_sync(parent.lane_mask(), label), leader = __builtin_ctz(peers);
  unsigned leaders = porter_ballot_sync(parent.lane_mask(), porter_lane() == leader);
  return coalesced_group(peers, __builtin_popcount(leaders & ((1u << leader) - 1)), __builtin_popcount(leaders));
}
}  // namespace porter_cg
#endif
