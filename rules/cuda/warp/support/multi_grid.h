/* porter: needs warp/groups */
/* The grids of one cooperative launch on several devices. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
struct multi_grid_group {
  static PORTER_DEVICE unsigned num_grids() { return __ockl_multi_grid_num_grids(); }
  static PORTER_DEVICE unsigned grid_rank() { return __ockl_multi_grid_grid_rank(); }
  static PORTER_DEVICE unsigned long long thread_rank() { return __ockl_multi_grid_thread_rank(); }
  static PORTER_DEVICE unsigned long long num_threads() { return __ockl_multi_grid_size(); }
  static PORTER_DEVICE unsigned long long size() { return num_threads(); }
  static PORTER_DEVICE bool is_valid() { return __ockl_multi_grid_is_valid(); }
  static PORTER_DEVICE void sync() { __ockl_multi_grid_sync(); }
};
PORTER_DEVICE multi_grid_group this_multi_grid() { return multi_grid_group(); }
}  // namespace porter_cg
#endif
