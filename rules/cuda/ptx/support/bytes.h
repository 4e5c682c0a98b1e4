/* porter: needs warp/lanes */
/* PTX's operations on the bytes and bits of a word. With constant selectors, they fold to an instruction or two. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
PORTER_DEVICE unsigned porter_prmt(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
#pragma unroll
  for (int place = 0; place < 4; place++) {
    unsigned selector = selectors >> 4 * place, byte = (selector & 4 ? high : low) >> 8 * (selector & 3) & 255;
    result |= (selector & 8 ? (byte >> 7) * 255 : byte) << 8 * place;
  }
  return result;
}
PORTER_DEVICE unsigned porter_lop3(unsigned one, unsigned two, unsigned three, unsigned table) {
  unsigned result = 0;
#pragma unroll
  for (int row = 0; row < 8; row++)
    if (table >> row & 1) result |= (row & 4 ? one : ~one) & (row & 2 ? two : ~two) & (row & 1 ? three : ~three);
  return result;
}
PORTER_DEVICE unsigned porter_sum_of_differences(unsigned one, unsigned other, unsigned sum) {
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8)
    sum += __builtin_abs((int)(one >> shift & 255) - (int)(other >> shift & 255));
  return sum;
}
template <class One, class Other>
PORTER_DEVICE unsigned porter_dot_of_bytes(unsigned one, unsigned other, unsigned sum) {
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) sum += (One)(one >> shift) * (Other)(other >> shift);
  return sum;
}
#endif
