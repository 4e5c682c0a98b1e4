/* porter: needs warp/lanes */
/* Sums and differences of many words, with PTX's carry flag as a variable. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Word> PORTER_DEVICE Word porter_add(Word one, Word other, bool carry, bool *carry_out) {
  Word sum = one + other + carry;
  if (carry_out) *carry_out = carry ? sum <= one : sum < one;
  return sum;
}
template <class Word> PORTER_DEVICE Word porter_sub(Word one, Word other, bool borrow, bool *borrow_out) {
  if (borrow_out) *borrow_out = borrow ? one <= other : one < other;
  return one - other - borrow;
}
#endif
