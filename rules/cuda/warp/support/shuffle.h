/* porter: needs warp/lanes */
/* A wavefront's lanes run in step, so a shuffle has nobody to wait for and no use for its mask. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
/* Often only the lane that is read has set its value. */
#define PORTER_MAYBE_UNSET __attribute__((maybe_undef))
template <class Value> PORTER_DEVICE Value porter_read_lane(PORTER_MAYBE_UNSET Value value, unsigned wavefront_lane) {
  int words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, (const void *)&value, sizeof(Value));
#pragma unroll
  for (unsigned word = 0; word < sizeof(words) / 4; word++)
    words[word] = __builtin_amdgcn_ds_bpermute(wavefront_lane << 2, words[word]);
  __builtin_memcpy((void *)&value, words, sizeof(Value));
  return value;
}
/* The lane that each kind of shuffle reads. Out of range, a lane reads itself. */
PORTER_DEVICE int porter_source(int lane, int width) {
  int last = (width - 1) & 31;
  return (__lane_id() & ~last) | (lane & last);
}
PORTER_DEVICE int porter_source_up(unsigned delta, int width) {
  int own = __lane_id(), step = delta & 31, last = (width - 1) & 31;
  return own - ((own & last) >= step ? step : 0);
}
PORTER_DEVICE int porter_source_down(unsigned delta, int width) {
  int own = __lane_id(), step = delta & 31, last = (width - 1) & 31;
  return own + ((own & last) + step <= last ? step : 0);
}
PORTER_DEVICE int porter_source_xor(int bits, int width) {
  int own = __lane_id(), other = own ^ (bits & 31), last = (width - 1) & 31;
  return (bits & 31) <= last || other < own ? other : own;
}
#define PORTER_SHUFFLE(head, Value, kind, Lane)                                                                \
  head() Value porter_shfl##kind(PORTER_MAYBE_UNSET Value value, Lane lane, int width = 32) {                  \
    return porter_read_lane(value, porter_source##kind(lane, width));                                          \
  }                                                                                                            \
  head() Value porter_shfl##kind##_sync(unsigned, PORTER_MAYBE_UNSET Value value, Lane lane, int width = 32) { \
    return porter_read_lane(value, porter_source##kind(lane, width));                                          \
  }
#define PORTER_SHUFFLES(head, Value)                                                                           \
  PORTER_SHUFFLE(head, Value, , int) PORTER_SHUFFLE(head, Value, _up, unsigned)                                \
  PORTER_SHUFFLE(head, Value, _down, unsigned) PORTER_SHUFFLE(head, Value, _xor, int)
/* CUDA's own overloads, so that operands convert, and the project's overloads are chosen, as they were. */
#define PORTER_FOR_NUMBERS() PORTER_DEVICE
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, int)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, long long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned long long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, float)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, double)
/* The half and bfloat16 types, whose headers need not be included here. */
#define PORTER_FOR_HALVES() \
  template <class Half, class = char[__is_class(Half) && (sizeof(Half) == 2 || sizeof(Half) == 4) ? 1 : -1]> \
  PORTER_DEVICE
PORTER_SHUFFLES(PORTER_FOR_HALVES, Half)
#elif defined(__CUDACC__)
#define porter_shfl __shfl
#define porter_shfl_up __shfl_up
#define porter_shfl_down __shfl_down
#define porter_shfl_xor __shfl_xor
#define porter_shfl_sync __shfl_sync
#define porter_shfl_up_sync __shfl_up_sync
#define porter_shfl_down_sync __shfl_down_sync
#define porter_shfl_xor_sync __shfl_xor_sync
#endif
