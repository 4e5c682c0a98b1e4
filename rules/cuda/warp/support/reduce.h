/* porter: needs warp/combine */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
#define PORTER_REDUCE(name, Value, combined)                            \
  PORTER_DEVICE Value porter_reduce##name(unsigned mask, Value value) { \
    auto op = [](Value one, Value other) -> Value { return combined; }; \
    return porter_reduce_lanes(porter_ballot_sync(mask, 1), value, op); \
  }
PORTER_REDUCE(_add_sync, int, (unsigned)one + other)
PORTER_REDUCE(_add_sync, unsigned, one + other)
PORTER_REDUCE(_min_sync, int, one < other ? one : other)
PORTER_REDUCE(_min_sync, unsigned, one < other ? one : other)
PORTER_REDUCE(_max_sync, int, one < other ? other : one)
PORTER_REDUCE(_max_sync, unsigned, one < other ? other : one)
PORTER_REDUCE(_and_sync, unsigned, one &other)
PORTER_REDUCE(_or_sync, unsigned, one | other)
PORTER_REDUCE(_xor_sync, unsigned, one ^ other)
#elif defined(__CUDACC__)
#define porter_reduce_add_sync __reduce_add_sync
#define porter_reduce_min_sync __reduce_min_sync
#define porter_reduce_max_sync __reduce_max_sync
#define porter_reduce_and_sync __reduce_and_sync
#define porter_reduce_or_sync __reduce_or_sync
#define porter_reduce_xor_sync __reduce_xor_sync
#endif
