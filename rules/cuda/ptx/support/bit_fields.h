/* porter: needs warp/lanes */
/* Unlike C++ and AMD's instructions, PTX defines shifts and fields that pass the end of a word. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Word> PORTER_DEVICE Word porter_shl(Word word, unsigned bits) {
  return bits < 8 * sizeof(Word) ? (Word)((unsigned long long)word << bits) : 0;
}
template <class Word> PORTER_DEVICE Word porter_shr(Word word, unsigned bits) {
  return bits < 8 * sizeof(Word) ? word >> bits : word < 0 ? -1 : 0;
}
template <class Word> PORTER_DEVICE Word porter_bfe(Word word, unsigned start, unsigned length) {
  Word field = porter_shr(word, start & 255), above = porter_shl((Word)-1, length & 255);
  bool negative = (Word)-1 < 0 && (length & 255) && porter_shr(field, (length & 255) - 1) & 1;
  return negative ? field | above : field & ~above;
}
template <class Word> PORTER_DEVICE Word porter_bfi(Word field, Word word, unsigned start, unsigned length) {
  Word place = porter_shl((Word)~porter_shl((Word)-1, length & 255), start & 255);
  return (word & ~place) | (porter_shl(field, start & 255) & place);
}
template <class Word> PORTER_DEVICE unsigned porter_bfind(Word word) {
  unsigned long long bits = word < 0 ? ~word : word;
  return bits ? 63 - __builtin_clzll(bits) : ~0u;
}
template <class Word> PORTER_DEVICE unsigned porter_bfind_shift(Word word) {
  return porter_bfind(word) == ~0u ? ~0u : 8 * sizeof(Word) - 1 - porter_bfind(word);
}
template <class Word> PORTER_DEVICE unsigned porter_clz(Word word) { return 8 * sizeof(Word) - 1 - porter_bfind(word); }
PORTER_DEVICE unsigned porter_funnel(unsigned low, unsigned high, unsigned bits, bool left, bool clamp) {
  unsigned long long both = (unsigned long long)high << 32 | low;
  bits = !clamp ? bits & 31 : bits < 32 ? bits : 32;
  return left ? both << bits >> 32 : both >> bits;
}
#endif
