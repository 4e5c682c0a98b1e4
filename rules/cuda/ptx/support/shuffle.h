/* porter: needs warp/shuffle */
/* PTX's shuffle packs the width and the last lane into one word, and can tell whether its source was in range. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
enum porter_shuffle_mode { porter_up, porter_down, porter_bfly, porter_idx };
PORTER_DEVICE unsigned porter_ptx_shfl(porter_shuffle_mode mode, PORTER_MAYBE_UNSET unsigned value, int step,
                                       int limits, bool *in_range) {
  int lane = porter_lane(), segment = limits >> 8 & 31, bound = (lane & segment) | (limits & 31 & ~segment);
  step &= 31;
  int source = mode == porter_up ? lane - step : mode == porter_down ? lane + step : lane ^ step;
  if (mode == porter_idx) source = (lane & segment) | (step & ~segment);
  bool valid = mode == porter_up ? source >= bound : source <= bound;
  if (in_range) *in_range = valid;
  return porter_shfl(value, valid ? source : lane);
}
#endif
