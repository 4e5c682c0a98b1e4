/* porter: needs warp/lanes */
/* The position of the offset-th set bit, counting up or down from base; all ones if there is none. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
PORTER_DEVICE unsigned porter_nth_bit(unsigned bits, unsigned nth) {
  unsigned position = 0;
#pragma unroll
  for (unsigned step = 16; step > 0; step /= 2)
    position += (unsigned)__builtin_popcount(bits & ((1u << (position + step)) - 1)) <= nth ? step : 0;
  return nth < (unsigned)__builtin_popcount(bits) ? position : ~0u;
}
PORTER_DEVICE unsigned porter_fns(unsigned bits, unsigned base, int offset) {
  if (offset == 0) return bits >> base & 1 ? base : ~0u;
  if (offset > 0) return porter_nth_bit(bits & ~0u << base, offset - 1);
  return porter_nth_bit(bits, __builtin_popcount(bits << (31 - base)) + offset);
}
#elif defined(__CUDACC__)
#define porter_fns __fns
#endif
