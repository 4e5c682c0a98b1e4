/* porter: needs warp/groups warp/shuffle warp/match warp/nth_lane */
/* Groups within a warp. Their ballots and matches have one bit for each member, from bit 0 on. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
class lane_group : public thread_group {
 public:
  PORTER_DEVICE lane_group(unsigned lanes, unsigned rank, unsigned count, unsigned meta_rank, unsigned meta_size)
      : thread_group(within_warp, rank, count, lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}
  PORTER_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  PORTER_DEVICE unsigned meta_group_size() const { return meta_size_; }
  PORTER_DEVICE int any(int vote) const { return porter_any_sync(lane_mask(), vote); }
  PORTER_DEVICE int all(int vote) const { return porter_all_sync(lane_mask(), vote); }
  static PORTER_DEVICE void sync() { porter_syncwarp(); }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned Size, bool = (Size <= 32)> struct tile_of;
template <unsigned Size> struct tile_of<Size, true> : lane_group {
  static_assert(Size && !(Size & (Size - 1)), "the size of a tile is a power of two");
  template <class Parent>
  PORTER_DEVICE explicit tile_of(const Parent &parent)
      : lane_group(~0u >> (32 - Size) << first(), thread_rank(), Size, parent.thread_rank() / Size,
                   (parent.size() + Size - 1) / Size) {}
  static PORTER_DEVICE unsigned thread_rank() { return porter_lane() & (Size - 1); }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  template <class Value> PORTER_DEVICE Value shfl(PORTER_MAYBE_UNSET Value value, int rank) const {
    return porter_read_lane(value, porter_source(rank, Size));
  }
  template <class Value> PORTER_DEVICE Value shfl_up(PORTER_MAYBE_UNSET Value value, unsigned delta) const {
    return porter_read_lane(value, porter_source_up(delta, Size));
  }
  template <class Value> PORTER_DEVICE Value shfl_down(PORTER_MAYBE_UNSET Value value, unsigned delta) const {
    return porter_read_lane(value, porter_source_down(delta, Size));
  }
  template <class Value> PORTER_DEVICE Value shfl_xor(PORTER_MAYBE_UNSET Value value, unsigned bits) const {
    return porter_read_lane(value, porter_source_xor(bits, Size));
  }
  PORTER_DEVICE unsigned ballot(int vote) const { return porter_ballot_sync(lane_mask(), vote) >> first(); }
  template <class Value> PORTER_DEVICE unsigned match_any(Value value) const {
    return porter_match_any_sync(lane_mask(), value) >> first();
  }
  template <class Value> PORTER_DEVICE unsigned match_all(Value value, int &all_match) const {
    return porter_match_all_sync(lane_mask(), value, &all_match) >> first();
  }

 private:
  static PORTER_DEVICE unsigned first() { return porter_lane() & ~(Size - 1); }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : thread_block_tile<Size, void> {
  PORTER_DEVICE explicit thread_block_tile(const tile_of<Size> &tile) : thread_block_tile<Size, void>(tile) {}
};
template <unsigned Size> struct thread_block_tile<Size, void> : tile_of<Size> {
  PORTER_DEVICE explicit thread_block_tile(const tile_of<Size> &tile) : tile_of<Size>(tile) {}
};
template <unsigned Size, class Parent>
PORTER_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(tile_of<Size>(parent));
}
PORTER_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

/* Of the lanes in a mask, those whose ranks fall in the same run of `size` as this lane's. */
PORTER_DEVICE unsigned own_run(unsigned lanes, unsigned size) {
  unsigned start = __builtin_popcount(lanes & porter_lanes_below()) & ~(size - 1),
           end = porter_nth_bit(lanes, start + size);
  return lanes & ~0u << porter_nth_bit(lanes, start) & (end < 32 ? (1u << end) - 1 : ~0u);
}
PORTER_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  unsigned rank = parent.thread_rank() & (size - 1), left = parent.size() - (parent.thread_rank() - rank);
  return thread_group(thread_group::within_warp, rank, left < size ? left : size, own_run(parent.lane_mask(), size));
}
}  // namespace porter_cg
#endif
