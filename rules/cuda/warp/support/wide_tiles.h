/* porter: needs warp/collectives */
/* Tiles of several warps. AMD GPUs have one barrier for a whole block, so a tile counts arrivals in shared memory. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};
template <unsigned MaxBlockSize> PORTER_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}
namespace experimental { /* where CUDA 11 has them */
template <unsigned ValueSize = 8, unsigned MaxBlockSize = 1024>
struct block_tile_memory : porter_cg::block_tile_memory<MaxBlockSize> {};
using porter_cg::this_thread_block;
using porter_cg::tiled_partition;
}  // namespace experimental

/* One counter for each tile of 64 to 1024 threads, numbered like the nodes of a heap. */
PORTER_DEVICE unsigned *tile_arrivals() {
  __shared__ unsigned counters[32];
  return counters;
}

template <class Value> PORTER_DEVICE Value from_lane(PORTER_MAYBE_UNSET Value value, int lane) {
  return porter_read_lane(value, porter_source(lane, 32));
}

template <unsigned Size> struct tile_of<Size, false> {
  static_assert(Size <= 1024 && !(Size & (Size - 1)), "the size of a tile is a power of two, up to 1024");
  PORTER_DEVICE explicit tile_of(const thread_block &block)
      : parent_rank_(block.thread_rank()), parent_size_(block.size()) {
    __syncthreads();
    if (block.thread_rank() < 32) tile_arrivals()[block.thread_rank()] = 0;
    __syncthreads();
  }
  template <unsigned Wider>
  PORTER_DEVICE explicit tile_of(const tile_of<Wider, false> &parent)
      : parent_rank_(parent.thread_rank()), parent_size_(Wider) {}
  static PORTER_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  PORTER_DEVICE unsigned meta_group_rank() const { return parent_rank_ / Size; }
  PORTER_DEVICE unsigned meta_group_size() const { return (parent_size_ + Size - 1) / Size; }

  static PORTER_DEVICE void sync() {
    unsigned *arrivals = tile_arrivals() + (1024 + thread_block::thread_rank()) / Size, ticket = 0;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    if (porter_lane() == 0) ticket = __atomic_fetch_add(arrivals, 1, __ATOMIC_RELAXED);
    unsigned goal = (porter_shfl(ticket, 0) | (Size / 32 - 1)) + 1;
    while (__ballot((int)(__atomic_load_n(arrivals, __ATOMIC_RELAXED) - goal) < 0)) {
    }
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }
  /* Lane i of every warp gets what the last lane of the tile's warp i offers. */
  template <class Value> static PORTER_DEVICE Value from_each_warp(Value value) {
    __shared__ char offers[32][sizeof(Value)];
    unsigned warp = thread_block::thread_rank() / 32;
    if (porter_lane() == 31) __builtin_memcpy(offers[warp], &value, sizeof(Value));
    sync();
    __builtin_memcpy((void *)&value, offers[warp - warp % (Size / 32) + porter_lane() % (Size / 32)], sizeof(Value));
    sync();
    return value;
  }
  template <class Value> PORTER_DEVICE Value shfl(PORTER_MAYBE_UNSET Value value, int rank) const {
    return from_lane(from_each_warp(from_lane(value, rank)), rank / 32);
  }
  template <class Value> PORTER_DEVICE Value shfl_up(Value value, unsigned one_for_exclusive_scans) const {
    Value across = from_lane(from_each_warp(value), thread_rank() / 32 - 1);
    Value within = from_lane(value, porter_lane() - one_for_exclusive_scans);
    return porter_lane() ? within : across;
  }
  PORTER_DEVICE int any(int vote) const { return porter_any(from_each_warp(porter_any(vote))); }
  PORTER_DEVICE int all(int vote) const { return !any(!vote); }

 private:
  unsigned parent_rank_, parent_size_;
};

template <unsigned Size, class Value, class Op>
PORTER_DEVICE Value reduce_over(const tile_of<Size, false> &tile, Value value, Op &op) {
  return porter_reduce_tile(Size / 32, tile.from_each_warp(porter_reduce_tile(32, value, op)), op);
}
template <unsigned Size, class Value, class Op>
PORTER_DEVICE Value scan_over(const tile_of<Size, false> &tile, Value value, Op &op) {
  value = porter_scan_tile(32, value, op);
  Value earlier = from_lane(porter_scan_tile(Size / 32, tile.from_each_warp(value), op), tile.thread_rank() / 32 - 1);
  return tile.thread_rank() < 32 ? value : Value(op(value, earlier));
}
}  // namespace porter_cg
#endif
