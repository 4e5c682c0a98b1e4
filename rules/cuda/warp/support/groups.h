/* porter: needs warp/sync */
/* Cooperative groups. HIP's own span 64 lanes, and lack much of CUDA's interface before ROCm 7. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
class thread_group {
 public:
  enum extent { within_warp, whole_block, whole_grid };
  PORTER_DEVICE thread_group(extent spans, unsigned long long rank, unsigned long long count, unsigned lanes = ~0u)
      : spans_(spans), rank_(rank), count_(count), lanes_(lanes) {}
  PORTER_DEVICE unsigned long long thread_rank() const { return rank_; }
  PORTER_DEVICE unsigned long long num_threads() const { return count_; }
  PORTER_DEVICE unsigned long long size() const { return count_; }
  PORTER_DEVICE unsigned lane_mask() const { return lanes_; }
  PORTER_DEVICE void sync() const {
    if (spans_ == within_warp) porter_syncwarp();
    else if (spans_ == whole_block) __syncthreads();
    else __ockl_grid_sync();
  }

 private:
  extent spans_;
  unsigned long long rank_, count_;
  unsigned lanes_;
};

struct thread_block : thread_group {
  struct arrival_token {};
  PORTER_DEVICE thread_block() : thread_group(whole_block, thread_rank(), size()) {}
  static PORTER_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static PORTER_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static PORTER_DEVICE unsigned size() { return num_threads(); }
  static PORTER_DEVICE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static PORTER_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static PORTER_DEVICE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static PORTER_DEVICE dim3 group_dim() { return dim_threads(); }
  static PORTER_DEVICE void sync() { __syncthreads(); }
  static PORTER_DEVICE arrival_token barrier_arrive() { return arrival_token(); }
  static PORTER_DEVICE void barrier_wait(arrival_token &&) { sync(); }
};

struct grid_group : thread_group {
  struct arrival_token {};
  PORTER_DEVICE grid_group() : thread_group(whole_grid, thread_rank(), size()) {}
  static PORTER_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static PORTER_DEVICE unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  static PORTER_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static PORTER_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static PORTER_DEVICE unsigned long long size() { return num_threads(); }
  static PORTER_DEVICE dim3 block_index() { return thread_block::group_index(); }
  static PORTER_DEVICE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static PORTER_DEVICE dim3 group_dim() { return dim_blocks(); }
  static PORTER_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static PORTER_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  static PORTER_DEVICE bool is_valid() { return __ockl_grid_is_valid(); }
  static PORTER_DEVICE void sync() { __ockl_grid_sync(); }
  static PORTER_DEVICE arrival_token barrier_arrive() { return arrival_token(); }
  static PORTER_DEVICE void barrier_wait(arrival_token &&) { sync(); }
};

PORTER_DEVICE thread_block this_thread_block() { return thread_block(); }
PORTER_DEVICE grid_group this_grid() { return grid_group(); }
template <class Group> PORTER_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> PORTER_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> PORTER_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}
}  // namespace porter_cg
#elif defined(__CUDACC__)
#include <cooperative_groups.h>
#define porter_cg cooperative_groups
#elif defined(__cplusplus)
namespace porter_cg {}
#endif
