/* porter: needs warp/sync */
/* Reads what another lane of the warp wrote: after its last store and before its next. It costs no instruction. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Value, bool = __is_class(Value)> struct porter_copy_of {
  typedef Value type;
};
template <class Value> struct porter_copy_of<Value, true> {
  typedef volatile Value &type;
}; /* C++ cannot copy these */
template <class Value> PORTER_DEVICE typename porter_copy_of<Value>::type porter_in_step(volatile Value &shared) {
  porter_syncwarp();
  typename porter_copy_of<Value>::type value = shared;
  porter_syncwarp();
  return value;
}
#else
#define porter_in_step(shared) (shared)
#endif
